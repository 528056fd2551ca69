// Package words holds the turns of phrase that every form of output shares.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Number sets off the thousands: 10,400.
func Number(n int) string {
	if n < 0 {
		return "-" + Number(-n)
	}

	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}

	return digits
}

// Count writes a number with its noun: "1 target", "1,200 targets".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}

	return Number(n) + " " + noun
}

// Duration writes a length of time as people do in settings: 90s, 30m, 2h or 2h30m.
func Duration(d time.Duration) string {
	switch {
	case d == 0 || d%time.Second != 0:
		return d.String()
	case d%time.Hour == 0:
		return fmt.Sprintf("%dh", int64(d/time.Hour))
	case d%time.Minute == 0 && d < 2*time.Hour:
		return fmt.Sprintf("%dm", int64(d/time.Minute))
	case d%time.Minute == 0:
		return strings.TrimSuffix(d.String(), "0s")
	case d < 2*time.Minute:
		return fmt.Sprintf("%ds", int64(d/time.Second))
	default:
		return d.String()
	}
}

// Join writes a list with a conjunction before its last item: "a, b or c".
func Join(items []string, conjunction string) string {
	last := len(items) - 1
	if last <= 0 {
		return strings.Join(items, "")
	}

	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// JoinFew is Join with "and" for a list that may be long. It counts what it does not name:
// "a, b, c and 4 more".
func JoinFew(items []string) string {
	const few = 3

	if len(items) > few+1 {
		items = append(items[:few:few], fmt.Sprintf("%d more", len(items)-few))
	}

	return Join(items, "and")
}
