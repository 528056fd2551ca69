// Package artifact names the files that scoper leaves for later jobs and
// pipelines, and the jobs that hold them. These names are in the CI template and
// in pipelines that have already run, so they cannot change.
//
//	scoper-out/plan.json, origin.json    left by scoper-plan
//	scoper-out/<target id>/result.json   left by the job that performs the target
//	scoper-out/jobs/<number>/...         left by each such job, about itself
//	scoper-out/record.json, report.md    left by scoper-report
package artifact

import (
	"path"
	"strconv"
)

// Dir holds the artifacts of every job.
const Dir = "scoper-out"

// The job that makes the plan, and its files.
const (
	PlanJob    = "scoper-plan"
	PlanFile   = "plan.json"
	OriginFile = "origin.json"
)

// TriggerJob is the job that starts the child pipeline.
const TriggerJob = "scoper-run"

// The job that reports the results, and its files.
const (
	ReportJob  = "scoper-report"
	RecordFile = "record.json"
	// ReportFile is the comment with nothing left out.
	ReportFile = "report.md"
)

// ResultFile is the file that every target gets, in the folder of its id.
const ResultFile = "result.json"

// ResultVersion is the format of a ResultFile.
const ResultVersion = 1

// JobDir is the folder of a numbered job's own files, within Dir.
func JobDir(job int) string { return path.Join("jobs", strconv.Itoa(job)) }

// HeldDir holds a folder for each target that a job has found to be held back, within Dir.
func HeldDir(job int) string { return path.Join(JobDir(job), "held") }

// PreparedDir holds a folder for each target whose files a job has made for the next, within Dir.
func PreparedDir(job int) string { return path.Join(JobDir(job), "prepared") }

// The files in a JobDir.
const (
	JUnitFile       = "junit.xml"
	CodeQualityFile = "codequality.json"
	// StatusesFile lists how the job's targets ended. It is written last, so it
	// also shows that the job was not cut short.
	StatusesFile = "statuses.json"
)
