package words

import "strings"

// Table puts columns of the same length side by side, with gap spaces between them. Those
// that do not fit in width go on in a further table, which repeats the first column.
// With no width, there is one table.
func Table(columns [][]string, gap, width int) string {
	first := columns[0]

	var tables []string
	table := [][]string{first}
	used := Widest(first)

	for _, column := range columns[1:] {
		needed := gap + Widest(column)

		isFull := width > 0 && used+needed > width
		if isFull && len(table) > 1 {
			tables = append(tables, layOut(table, gap))
			table = [][]string{first}
			used = Widest(first)
		}

		table = append(table, column)
		used += needed
	}

	return strings.Join(append(tables, layOut(table, gap)), "\n")
}

// Widest returns the greatest Width among some lines.
func Widest(lines []string) int {
	widest := 0
	for _, line := range lines {
		widest = max(widest, Width(line))
	}

	return widest
}

// layOut aligns the columns by hand, since text/tabwriter would count colour codes.
func layOut(columns [][]string, gap int) string {
	lines := make([]string, len(columns[0]))
	for _, column := range columns {
		width := Widest(column) + gap
		for i, text := range column {
			lines[i] += Pad(text, width)
		}
	}

	var out strings.Builder
	for _, line := range lines {
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}

	return out.String()
}
