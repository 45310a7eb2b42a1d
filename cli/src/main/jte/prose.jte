@param String text
<%-- A sentence in which commands stand between backticks. --%>
!{String[] parts = text.split("`", -1);}
@if(parts.length % 2 == 0)${text}@else@for(int i = 0; i < parts.length; i++)@if(i % 2 == 0)${parts[i]}@else<code>${parts[i]}</code>@endif@endfor@endif
