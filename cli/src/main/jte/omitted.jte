@import io.skewctl.cli.text.Words
@param int count
@param String noun
@if(count > 0)
<p class="omitted">Not shown: ${Words.count(count, "more " + noun)}. <code>-o json</code> lists everything.</p>
@endif
