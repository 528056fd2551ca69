package report

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/run"
)

// junitSuites is the root element of a report.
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
// each target, and a skipped case for each rule that a target could not check.
func JUnit(results []run.Result) ([]byte, error) {
	var report junitSuites

	for _, r := range results {
		suite := report.suiteNamed(r.Kind)
		for _, testCase := range junitCases(r) {
			suite.Cases = append(suite.Cases, testCase)
			suite.count(testCase)
			report.count(testCase)
		}
	}

	data, err := xml.MarshalIndent(report, "", "  ")
	if err != nil {
		return nil, err
	}

	return slices.Concat([]byte(xml.Header), data, []byte("\n")), nil
}

// suiteNamed returns the suite with a name, and adds it if there is none.
func (s *junitSuites) suiteNamed(name string) *junitSuite {
	for _, suite := range s.Suites {
		if suite.Name == name {
			return suite
		}
	}

	suite := &junitSuite{Name: name}
	s.Suites = append(s.Suites, suite)

	return suite
}

func (c *junitCounts) count(testCase junitCase) {
	c.Tests++

	switch {
	case testCase.Failure != nil:
		c.Failures++
	case testCase.Skipped != nil:
		c.Skipped++
	}
}

// junitCases returns the case of a target, and then those of its skipped rules.
func junitCases(r run.Result) []junitCase {
	target := targetCase(r)

	cases := []junitCase{target}
	for _, skip := range r.Skipped {
		cases = append(cases, junitCase{
			Class:   target.Class,
			Name:    target.Name + ": " + skip.Check,
			Skipped: &junitMessage{Message: skip.Reason},
		})
	}

	return cases
}

// targetCase says how a target ended. One that is blocked, under way or held counts as skipped.
func targetCase(r run.Result) junitCase {
	testCase := junitCase{Class: cmp.Or(r.Addon, r.Kind), Name: string(r.ID)}
	errors := r.Findings.Errors()

	// GitLab shows the text of a failure and not its message, so the text says it all.
	text := strings.TrimSpace(r.Error + "\n" + r.Findings.String())

	switch {
	case r.Status == run.Passed:
		testCase.Output = text
	case r.Status == run.UnderWay:
		testCase.Skipped = &junitMessage{Message: "under way: " + r.UnderWay}
	case r.Status == run.Skipped || r.Status == run.Blocked || r.Status == run.Held:
		testCase.Skipped = &junitMessage{Message: cmp.Or(r.Error, r.NotDone)}
	case len(errors) > 0:
		testCase.File = errors[0].Path
		testCase.Failure = &junitMessage{Message: finding.Printable(errors[0].Message), Text: text}
	default:
		firstLine, _, _ := strings.Cut(r.Error, "\n")
		testCase.Failure = &junitMessage{Message: firstLine, Text: text}
	}

	return testCase
}
