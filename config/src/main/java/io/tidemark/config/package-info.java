/** The settings file. Each setting is declared once, as a record component with its type, default and description. */
@NullMarked
package io.tidemark.config;

import org.jspecify.annotations.NullMarked;
