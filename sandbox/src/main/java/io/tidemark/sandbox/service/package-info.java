/** Real servers, embedded. */
@NullMarked
package io.tidemark.sandbox.service;

import org.jspecify.annotations.NullMarked;
