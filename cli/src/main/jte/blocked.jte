@import io.skewctl.cli.text.Excerpt
@import io.skewctl.cli.text.BlockedText
@import io.skewctl.cli.text.Groups
@import io.skewctl.cli.text.Words
@import io.skewctl.core.report.Blocked
@import java.util.List
@param List<Blocked> blocked
<section id="blocked">
<h2>Blocked</h2>
@for(List<Blocked> group : Groups.by(blocked, Blocked::code))
    !{var entries = Excerpt.of(group, 20);}
    <article>
    <h3>${group.get(0).code()} <span class="faint">${Words.count(group.size(), "obstacle")}</span></h3>
    @for(List<Blocked> alike : Groups.by(entries.shown(), Blocked::reason))
        <ul>
        @for(Blocked entry : alike)
            <li>@template.line(BlockedText.subject(entry))</li>
        @endfor
        </ul>
        <p>${alike.get(0).reason()}</p>
    @endfor
    @template.omitted(entries.hidden(), "obstacle")
    </article>
@endfor
</section>
