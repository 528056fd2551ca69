package comment

// state is what is known of one target. The worst comes first.
type state int

const (
	failed state = iota
	unconfirmed
	cancelled
	noResult
	superseded
	blocked
	underWay
	held
	pending
	waiting
	notDone
	passed
	elsewhere // another pipeline has the job
	removed
)

// look is how a state is shown. Its label reads well after a number.
type look struct {
	icon  string
	label string
}

var looks = map[state]look{
	failed:      {icon: "❌", label: "failed"},
	unconfirmed: {icon: "✋", label: "stopped for confirmation"},
	cancelled:   {icon: "🚫", label: "cancelled"},
	noResult:    {icon: "❓", label: "without a result"},
	superseded:  {icon: "⏩", label: "superseded by a newer commit"},
	blocked:     {icon: "⛔", label: "held back"},
	underWay:    {icon: "🔄", label: "under way"},
	held:        {icon: "🕒", label: "held back by work under way"},
	pending:     {icon: "⏳", label: "to run"},
	waiting:     {icon: "⏸️", label: "waiting for a manual start"},
	notDone:     {icon: "➖", label: "not done"},
	passed:      {icon: "✅", label: "passed"},
	elsewhere:   {icon: "⏭️", label: "after the merge"},
	removed:     {icon: "🗑️", label: "removed"},
}

func (s state) icon() string { return looks[s].icon }

// isWork reports whether the target is this pipeline's to perform.
func (s state) isWork() bool { return s <= passed }

// isTrouble reports whether something has gone wrong for the target.
func (s state) isTrouble() bool { return s <= blocked }

// isUnfinished reports whether the target is left to a later pipeline, with nothing to fix.
func (s state) isUnfinished() bool { return s == underWay || s == held }

// label describes a state in words that read well after a number.
func (r *Report) label(s state) string {
	if s == elsewhere && r.isAfterMerge() && r.Plan.Offline {
		return "without a job here, offline or for merge requests only"
	}
	if s == elsewhere && r.isAfterMerge() {
		return "for merge requests only"
	}

	return looks[s].label
}
