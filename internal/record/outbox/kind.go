package outbox

// A Kind says what a task asks for.
type Kind string

// The kinds, each with the fields that it uses.
//
// A Look may also name a Proposal. It then fans out as well
// to a Look by each agent at each subject that the proposal's receipt gave facts
// about, since those tasks would not all fit the commit that records the send.
const (
	Fold    Kind = "fold"    // Event: fold the rest of a large file
	Run     Kind = "run"     // Run: carry a round on
	Look    Kind = "look"    // Agent, Subject: check one subject again; Proposal: and fan out
	Timer   Kind = "timer"   // Agent, Subject: check one subject again, because a deadline has come
	Rouse   Kind = "rouse"   // Subject: look again at all that depends on it
	Review  Kind = "review"  // Subject: every agent looks at it again, and at all that depends on it
	Patrol  Kind = "patrol"  // Source: see whether it flows
	Cron    Kind = "cron"    // Agent: a scheduled sweep is due
	Consult Kind = "consult" // Agent: put the cases in its queue to its models; with Run: a person's question
	Execute Kind = "execute" // Proposal: send it, or find out whether it was sent
	Expire  Kind = "expire"  // Proposal: its time for approval is up. On AWS, the task's creation also starts the workflow
	Attend  Kind = "attend"  // Case: end its snooze or widen its desk, if that is due
	Notify  Kind = "notify"  // Records: queue them for the channels that they concern
	Post    Kind = "post"    // Channel: send what is ripe in its queue
	Muster  Kind = "muster"  // count the approvers who are present, since an absence begins, ends or has changed

	Reconsider Kind = "reconsider" // Agent, or all: its definition has changed, or it may work again; Cursor
	Reflect    Kind = "reflect"    // Agent: see whether it has earned a level; or Case: whether its objection suggests a rule
	Backtest   Kind = "backtest"   // Case: carry the backtest of that improvement on

	// These look after the record.
	Notarize Kind = "notarize" // grow the log, sign it, and have that cosigned
	Erase    Kind = "erase"    // Erasure: carry it out; without one, all that a restore has undone
	Retain   Kind = "retain"   // erase what is past its time; Subject: only about that
	Hook     Kind = "hook"     // Notices: fan out to the receivers; Channel, Time, Attempt: deliver one

	// These are the three legs of a heartbeat's lap.
	BeatTimer Kind = "beat_timer" // waits for its moment, as a deadline does
	BeatQueue Kind = "beat_queue" // waits in line with the rounds
	BeatSend  Kind = "beat_send"  // goes where notices go, and tells the monitor

	// These exist only where the runtime has a bus and workflows.
	Release Kind = "release" // Proposal: end its workflow, since nothing will be sent
	Publish Kind = "publish" // Notices: put them on the bus
)

// Timed reports whether tasks of the kind belong to a moment, and not to the
// work that added them. A runtime must not let them queue behind other work.
func (k Kind) Timed() bool {
	return k == Timer || k == Expire || k == Cron || k == Attend || k == Muster || k == Patrol || k == BeatTimer
}

// Custodial reports whether tasks of the kind look after the record. No case may wait for them.
func (k Kind) Custodial() bool { return k == Notarize || k == Erase || k == Retain || k == Hook }

// Outward reports whether tasks of the kind belong to the one function that may reach the outside, or destroy a key.
func (k Kind) Outward() bool {
	return k == Execute || k == Notify || k == Post || k == BeatSend || k.Custodial()
}
