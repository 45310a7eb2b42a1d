@import io.skewctl.cli.terminal.Line
@import io.skewctl.cli.text.Words
@param Line line
<%-- A sentence in the words and emphasis of the text format. --%>
@for(Line.Span span : line.spans())<span class="${Words.name(span.style())}">${span.text()}</span>@endfor
