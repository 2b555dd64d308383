package bench

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// escaper returns a replacer that puts a backslash before each of some characters, and makes the other replacements.
func escaper(characters string, others ...string) *strings.Replacer {
	for _, c := range characters {
		others = append(others, string(c), `\`+string(c))
	}
	return strings.NewReplacer(append(others, "\n", " ")...)
}

var (
	markdownText = escaper("\\`*_[]<>|&$~")
	latexText    = escaper("#$%&_{}", `\`, `\textbackslash{}`, "~", `\textasciitilde{}`, "^", `\textasciicircum{}`,
		"<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`, "[", "{[}", "*", "{*}", "²", `$^2$`, "³", `$^3$`, "–", "--")
)

func (e entry) String() string {
	text := e.text
	if e.margin != "" {
		text += " ± " + e.margin
	}
	if e.runs > 0 {
		text += fmt.Sprintf(" (n=%d)", e.runs)
	}
	return text
}

func each[T any](items []T, format func(T) string) (texts []string) {
	for _, item := range items {
		texts = append(texts, format(item))
	}
	return texts
}

// plain returns the table in aligned columns.
func (t table) plain() string {
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	lines := []string{strings.Join(t.headings, "\t")}
	for _, row := range t.rows {
		lines = append(lines, strings.Join(each(row, entry.String), "\t"))
	}
	_, _ = fmt.Fprintln(columns, strings.Join(lines, "\n")) // A builder takes anything.
	_ = columns.Flush()
	return out.String()
}

func (t table) markdown() string {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	out := fmt.Sprintf("## %s\n\n%s\n\n", t.title, markdownText.Replace(t.caption))
	out += line(each(t.headings, markdownText.Replace))
	out += strings.Repeat("|:--", t.labels) + strings.Repeat("|--:", len(t.headings)-t.labels) + "|\n"
	for _, row := range t.rows {
		out += line(each(row, func(e entry) string {
			if e.significant {
				return "**" + e.String() + "**"
			}
			return markdownText.Replace(e.String())
		}))
	}
	return out
}

// latex returns a float that spans both columns of a page, and shrinks if it is wider still.
func (t table) latex() string {
	const form = `\begin{table*}
\centering
\caption{%s}
\label{tab:%s}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tabular}{%s}
\toprule
%s\midrule
%s\bottomrule
\end{tabular}}
\end{table*}
`
	line := func(cells []string) string { return strings.Join(cells, " & ") + ` \\` + "\n" }
	var body strings.Builder
	for _, row := range t.rows {
		labels := each(row[:t.labels], func(e entry) string { return latexText.Replace(e.text) })
		body.WriteString(line(append(labels, each(row[t.labels:], entry.latex)...)))
	}
	alignment := strings.Repeat("l", t.labels) + strings.Repeat("r", len(t.headings)-t.labels)
	return fmt.Sprintf(form, latexText.Replace(t.caption), t.name, alignment, line(each(t.headings, latexText.Replace)), &body)
}

func (e entry) latex() string {
	if e.text == "–" {
		return "--"
	}
	text := e.text
	if e.margin != "" {
		text += ` \pm ` + e.margin
	}
	if e.significant {
		text = `\mathbf{` + text + `}`
	}
	if e.runs > 0 {
		text += fmt.Sprintf(`\;(n{=}%d)`, e.runs)
	}
	return "$" + text + "$"
}
