@param String what
<p class="omitted">Not shown: ${what}. <code>-o json</code> lists everything.</p>
