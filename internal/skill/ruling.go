package skill

// A Ruling is what numbered rules have made of a finding.
type Ruling struct {
	// Cited names the rules that have acted, such as P31.
	Cited []string `json:"cited"`
	// Desks holds the roles that the case is routed to.
	Desks     []string `json:"desks,omitempty"`
	Held      bool     `json:"held,omitzero"`
	Closed    bool     `json:"closed,omitzero"`
	Preferred bool     `json:"preferred,omitzero"`

	// Score, Next and Tool are the check's own, so that other rules can be tried on the record.
	Score int    `json:"score"`
	Next  Next   `json:"next"`
	Tool  string `json:"tool,omitempty"`
}

// Binds reports whether a rule has decided the remedy, so that neither a model nor the agent's autonomy does. r may be nil.
func (r *Ruling) Binds() bool { return r != nil && (r.Held || r.Closed || r.Preferred) }

// Routes returns Desks. r may be nil.
func (r *Ruling) Routes() []string {
	if r == nil {
		return nil
	}
	return r.Desks
}

// Unruled returns a recorded finding as its check made it, except that a remedy which a rule has replaced has no arguments.
func (f Finding) Unruled() *Finding {
	if r := f.Ruling; r != nil {
		if f.Score, f.Next, f.Ruling = r.Score, r.Next, nil; r.Preferred {
			f.Remedy = &Call{Tool: r.Tool}
		}
	}
	return &f
}
