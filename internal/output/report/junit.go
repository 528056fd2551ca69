package report

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/run"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns results as a JUnit report: a suite for each kind, a case for
// each target, and a skipped case for each rule that a target could not judge.
func JUnit(results []run.Result) ([]byte, error) {
	var report junitSuites
	for _, r := range results {
		at := slices.IndexFunc(report.Suites, func(s *junitSuite) bool { return s.Name == r.Kind })
		if at < 0 {
			at, report.Suites = len(report.Suites), append(report.Suites, &junitSuite{Name: r.Kind})
		}
		suite := report.Suites[at]
		for _, c := range junitCases(r) {
			suite.Cases = append(suite.Cases, c)
			suite.count(c)
			report.count(c)
		}
	}
	data, err := xml.MarshalIndent(report, "", "  ")
	return slices.Concat([]byte(xml.Header), data, []byte("\n")), err
}

func (n *junitCounts) count(c junitCase) {
	if n.Tests++; c.Failure != nil {
		n.Failures++
	} else if c.Skipped != nil {
		n.Skipped++
	}
}

func junitCases(r run.Result) []junitCase {
	own := junitCase{Class: cmp.Or(r.Addon, r.Kind), Name: string(r.ID)}
	// GitLab shows the text of a failure, and not its message.
	text := strings.TrimSpace(r.Error + "\n" + r.Findings.String())
	switch errors := r.Findings.Errors(); {
	case r.Status == run.Skipped || r.Status == run.Blocked:
		own.Skipped = &junitMessage{Message: cmp.Or(r.Error, r.NotDone)}
	case r.Status != run.Passed && len(errors) > 0:
		own.File, own.Failure = errors[0].Path, &junitMessage{finding.Printable(errors[0].Message), text}
	case r.Status != run.Passed:
		cause, _, _ := strings.Cut(r.Error, "\n")
		own.Failure = &junitMessage{cause, text}
	default:
		own.Output = text
	}
	cases := []junitCase{own}
	for _, skip := range r.Skipped {
		cases = append(cases, junitCase{Class: own.Class, Name: own.Name + ": " + skip.Check, Skipped: &junitMessage{Message: skip.Reason}})
	}
	return cases
}
