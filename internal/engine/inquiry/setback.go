package inquiry

// A Setback is why there is no usable answer. The case goes on without one.
type Setback struct {
	Cause Cause `json:"cause"`
	// Detail is for whoever looks into the run. It may quote the model or its provider.
	Detail string `json:"detail,omitempty"`
}

func (s *Setback) Error() string { return s.Cause.Sentence() }

// A Cause names a setback for programs.
type Cause string

// The causes.
const (
	Invalid     Cause = "invalid"
	Ungrounded  Cause = "ungrounded"
	CutOff      Cause = "cut_off"
	Refused     Cause = "refused"
	Endless     Cause = "endless"
	Unsupported Cause = "unsupported"

	Unavailable        Cause = "unavailable"
	Rejected           Cause = "rejected"
	Lost               Cause = "lost"
	Late               Cause = "late"
	NotPermitted       Cause = "not_permitted"
	RunBudget          Cause = "run_budget"
	ConversationBudget Cause = "conversation_budget"
	AgentBudget        Cause = "agent_budget"
	DeploymentBudget   Cause = "deployment_budget"
	Changed            Cause = "changed"
	Cancelled          Cause = "cancelled"
	Quarantined        Cause = "quarantined"
)

var sentences = map[Cause]string{
	Invalid:            "The model's answer did not have the required form.",
	Ungrounded:         "The model's answer named something that it had not been given.",
	CutOff:             "The model's answer was cut off.",
	Refused:            "The model refused to answer.",
	Endless:            "The model came to no conclusion within its steps.",
	Unsupported:        "No figure that was counted supports the model's answer.",
	ConversationBudget: "The budget of this conversation does not cover the next call; begin a new one.",
	Unavailable:        "The model was not available.",
	Rejected:           "The model's provider rejected the request.",
	Lost:               "The model's answer was lost, and it is not paid for twice.",
	Late:               "The model did not answer in time.",
	NotPermitted:       "This data may not go to the model.",
	RunBudget:          "The run's budget for models does not cover the next call.",
	AgentBudget:        "The agent's budget for models is used up for this month.",
	DeploymentBudget:   "The deployment's budget for models is used up for this month.",
	Changed:            "The configuration or the version changed while the model was being asked.",
	Cancelled:          "A person cancelled the model's run.",
	Quarantined:        "The record of the model's run does not verify.",
}

// Sentence says the cause to operators.
func (c Cause) Sentence() string { return sentences[c] }
