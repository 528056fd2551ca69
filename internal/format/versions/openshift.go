package versions

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// OpenShift is a minor version of OpenShift, such as v4.17. The zero value is none.
type OpenShift struct {
	Major, Minor int
}

// OpenShiftPattern matches the text of an OpenShift version.
const OpenShiftPattern = `^v?([1-9][0-9]{0,2})\.(0|[1-9][0-9]{0,2})$`

var openShiftPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(OpenShiftPattern)
})

// ParseOpenShift reads a version such as v4.17. The v may be missing.
func ParseOpenShift(text string) (OpenShift, error) {
	match := openShiftPattern().FindStringSubmatch(text)
	if match == nil {
		return OpenShift{}, fmt.Errorf("%q is not an OpenShift version such as v4.17", text)
	}

	// The pattern admits only small numbers.
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])

	return OpenShift{Major: major, Minor: minor}, nil
}

func (v OpenShift) String() string { return fmt.Sprintf("v%d.%d", v.Major, v.Minor) }

// MarshalText makes a version text in JSON.
func (v OpenShift) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// IsZero reports whether v is no version.
func (v OpenShift) IsZero() bool { return v == OpenShift{} }

// Compare orders versions by their numbers, so that v4.9 comes before v4.10.
func (v OpenShift) Compare(other OpenShift) int {
	return cmp.Or(cmp.Compare(v.Major, other.Major), cmp.Compare(v.Minor, other.Minor))
}

// OpenShiftRange is the versions from Oldest to Newest. A zero end is open, so the zero
// value admits every version.
type OpenShiftRange struct {
	Oldest, Newest OpenShift
}

// ParseOpenShiftRange reads a value of the annotation com.redhat.openshift.versions:
// v4.12 and later, =v4.12 alone, or v4.12-v4.15.
func ParseOpenShiftRange(text string) (OpenShiftRange, error) {
	text = strings.Join(strings.Fields(text), "")

	if strings.Contains(text, ",") {
		return parseOpenShiftList(text)
	}

	if only, isExact := strings.CutPrefix(text, "="); isExact {
		version, err := ParseOpenShift(only)

		return OpenShiftRange{Oldest: version, Newest: version}, err
	}

	from, to, hasEnd := strings.Cut(text, "-")
	oldest, err := ParseOpenShift(from)
	if err != nil || !hasEnd {
		return OpenShiftRange{Oldest: oldest}, err
	}

	newest, err := ParseOpenShift(to)
	if err != nil {
		return OpenShiftRange{}, err
	}
	if newest.Compare(oldest) < 0 {
		return OpenShiftRange{}, errors.New("it ends before it starts")
	}

	return OpenShiftRange{Oldest: oldest, Newest: newest}, nil
}

// parseOpenShiftList reads the one list that Red Hat still accepts, which means v4.5 and later.
func parseOpenShiftList(text string) (OpenShiftRange, error) {
	switch strings.ReplaceAll(text, "v", "") {
	case "4.5,4.6", "4.6,4.5":
		return OpenShiftRange{Oldest: OpenShift{Major: 4, Minor: 5}}, nil
	default:
		return OpenShiftRange{}, errors.New("it is a list")
	}
}

// Admits reports whether the range holds a version.
func (r OpenShiftRange) Admits(version OpenShift) bool {
	isTooOld := version.Compare(r.Oldest) < 0
	isTooNew := !r.Newest.IsZero() && version.Compare(r.Newest) > 0

	return !isTooOld && !isTooNew
}
