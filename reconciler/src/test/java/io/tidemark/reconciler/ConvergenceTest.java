package io.tidemark.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ConvergenceTest {
    @Property(tries = 100_000, seed = "20240414")
    void theStreamEndsAtTheWikisContentWithNoDiffOnAWrongBaseAndNoFalseFreshness(@ForAll("seeds") long seed) {
        Simulation simulation = new Simulation(seed);
        simulation.run();
        assertThat(simulation.violations).isEmpty();
        assertThat(simulation.unanswered).isEmpty();
        assertThat(simulation.job).isNull();
        assertThat(simulation.stream).isEqualTo(simulation.wiki().latest());
        assertThat(simulation.content).isEqualTo(simulation.wiki().content());
    }

    @Provide
    Arbitrary<Long> seeds() {
        return Arbitraries.randomValue(Random::nextLong);
    }
}
