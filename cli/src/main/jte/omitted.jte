@import io.skewctl.cli.text.Words
@param int count
@param String noun
@if(count > 0)
@template.notShown(Words.count(count, "more " + noun))
@endif
