package io.skewctl.core.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuotingTest {
    @Test
    void leavesOrdinaryNamesAlone() {
        assertThat(Quoting.shell("ip-10-0-1-7.ec2.internal")).isEqualTo("ip-10-0-1-7.ec2.internal");
        assertThat(Quoting.yaml("app.kubernetes.io/name")).isEqualTo("app.kubernetes.io/name");
    }

    @Test
    void keepsOtherNamesOneShellWord() {
        assertThat(Quoting.shell("it's $(id)\n")).isEqualTo("'it'\\''s $(id)?'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"no", "True", "123", "1e3", "a: b", "", "*x"})
    void keepsYamlValuesStrings(String text) {
        assertThat(Quoting.yaml(text)).isEqualTo("'" + text + "'");
    }
}
