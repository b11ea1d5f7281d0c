package io.tidemark.updater;

import io.tidemark.config.Secrets;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ClassUtils;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.OverwrittenOptionException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line. Picocli's own messages repeat the arguments, any of which may be a secret. */
public final class UsageErrors {
    private UsageErrors() {}

    public static String describe(ParameterException failure, List<String> arguments) {
        return Secrets.hideStrays(problem(failure, arguments), arguments);
    }

    private static String problem(ParameterException failure, List<String> arguments) {
        if (failure instanceof UnmatchedArgumentException unmatched) {
            return unmatched(unmatched, arguments);
        }
        if (failure instanceof MissingParameterException || failure instanceof OverwrittenOptionException) {
            return String.valueOf(failure.getMessage()).replaceFirst("(?s) but found .*", "") + ".";
        }
        ArgSpec argument = failure.getArgSpec();
        if (argument == null) {
            return "An option is given a value that it does not take.";
        }
        String name = argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel();
        Class<?> type = ClassUtils.primitiveToWrapper(argument.auxiliaryTypes()[0]);
        String wanted = type.isEnum()
                ? "it must be one of " + String.join(", ", argument.completionCandidates())
                : Number.class.isAssignableFrom(type)
                        ? "it must be a number"
                        : type == Boolean.class ? "it takes none" : "it cannot be read";
        return "Invalid value for " + name + ": "
                + (failure.getCause() instanceof Explained own ? own.getMessage() : wanted) + ".";
    }

    private static String unmatched(UnmatchedArgumentException failure, List<String> arguments) {
        String first = failure.getUnmatched().stream().findFirst().orElse("");
        int index = IntStream.range(0, arguments.size())
                .filter(at -> arguments.get(at).equals(first))
                .max()
                .orElse(-1);
        String name = first.replaceFirst("(?s)[=:\\s].*", "");
        boolean isOptionName = name.matches("--[a-z]+(-[a-z]+)*|-[a-zA-Z]");
        return (isOptionName
                        ? "Unknown option " + name + "."
                        : (index < 0 ? "An argument" : "Argument " + (index + 1))
                                + " is not one that this command takes.")
                + failure.getSuggestions().stream()
                        .findFirst()
                        .map(meant -> " Did you mean " + meant + "?")
                        .orElse("");
    }

    /** A converter's refusal whose message may be shown. */
    public static final class Explained extends TypeConversionException {
        public Explained(String message) {
            super(message);
        }
    }
}
