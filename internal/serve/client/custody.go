package client

import (
	"context"
	"net/url"
	"time"
)

// A Log is the state of the deployment's Merkle log.
type Log struct {
	Attested    bool      `json:"attested"`
	Origin      string    `json:"origin,omitempty"`
	Size        uint64    `json:"size"`
	Checkpoint  string    `json:"checkpoint,omitempty" doc:"A signed note, with the witnesses' cosignatures."`
	LookedAt    time.Time `json:"looked_at,omitzero" doc:"When the log last looked for new records."`
	Behind      bool      `json:"behind,omitzero" doc:"The log has more records to add. Ask for a checkpoint again."`
	Fork        string    `json:"fork,omitempty" doc:"Why no more checkpoints are signed."`
	PublicKeys  string    `json:"public_keys,omitempty" doc:"Each key that has signed a checkpoint, in PEM."`
	VerifierKey string    `json:"verifier_key,omitempty" doc:"The latest of them, as witnesses take it."`
	Quorum      int       `json:"quorum"`
	Cosigners   int       `json:"cosigners"`
	Witnesses   []Witness `json:"witnesses" nullable:"false"`
}

// A Witness is one that is asked to cosign.
type Witness struct {
	Name    string `json:"name"`
	Size    uint64 `json:"size" doc:"That of the last checkpoint that it has cosigned."`
	Failure string `json:"failure,omitempty"`
}

// Checkpoint has one signed now.
func (c *Client) Checkpoint(ctx context.Context) (Log, error) {
	return post[Log](ctx, c, "/v1/log/checkpoints", struct{}{})
}

// A Target is a case or a subject, to be erased or kept.
type Target struct {
	Case      string `json:"case,omitempty" maxLength:"64" nullable:"true"`
	Subject   string `json:"subject,omitempty" maxLength:"400" nullable:"true" doc:"TYPE/ID, in place of case."`
	Reference string `json:"reference,omitempty" maxLength:"100" nullable:"true" doc:"A ticket or a file number. It stays readable for good, so name no person."`
}

// An Erasure is a request, and what has become of it.
type Erasure struct {
	ID string `json:"id"`
	Target
	State       string    `json:"state" enum:"requested,lapsed,confirmed,done,refused"`
	RequestedBy Person    `json:"requested_by"`
	RequestedAt time.Time `json:"requested_at"`
	ConfirmedBy *Person   `json:"confirmed_by,omitempty"`
	EndedAt     time.Time `json:"ended_at,omitzero"`
	Refusal     string    `json:"refusal,omitempty"`
	Kept        int       `json:"kept,omitzero" doc:"How many files and consultations a hold on something else has kept."`
}

// Erase asks for an erasure.
func (c *Client) Erase(ctx context.Context, t Target) (Erasure, error) {
	return post[Erasure](ctx, c, "/v1/erasures", t)
}

// ConfirmErasure is the second person's word.
func (c *Client) ConfirmErasure(ctx context.Context, id string) (Erasure, error) {
	return post[Erasure](ctx, c, "/v1/erasures/"+url.PathEscape(id)+"/confirm", struct{}{})
}

// A LegalHold keeps a target from being erased.
type LegalHold struct {
	Target
	By Person    `json:"by"`
	At time.Time `json:"at"`
}

// Hold places a legal hold, or lifts it, and returns all.
func (c *Client) Hold(ctx context.Context, t Target, lift bool) (Page[LegalHold], error) {
	path := "/v1/holds"
	if lift {
		path += "/lift"
	}
	return post[Page[LegalHold]](ctx, c, path, t)
}

// Resumed says what an administrator's word has changed.
type Resumed struct {
	Released  bool   `json:"released" doc:"Sending was held, and goes on."`
	NewOrigin string `json:"new_origin,omitempty" doc:"The log had forked, and goes on under this name."`
}

// Resume releases sending after a restore, and begins a new log after a fork.
func (c *Client) Resume(ctx context.Context) (Resumed, error) {
	return post[Resumed](ctx, c, "/v1/resume", struct{}{})
}
