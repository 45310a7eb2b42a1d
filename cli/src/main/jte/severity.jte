@import io.skewctl.cli.text.Words
@import io.skewctl.core.report.Severity
@param Severity severity
<span class="badge ${Words.name(severity)}">${severity.name()}</span>
