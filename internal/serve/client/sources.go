package client

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"
	"time"
)

// A Source is one way by which files and events arrive, as the configuration names it.
type Source struct {
	Name    string `json:"name"`
	Carries string `json:"carries" enum:"sent,received,both,events"`
	// State is the first of these that applies.
	State string `json:"state" enum:"unreachable,behind,reading,silent,catching_up,flowing" doc:"In any but flowing, the checks that need the source wait."`
	// Cause is the watcher's own words.
	Cause     string    `json:"cause,omitempty" doc:"Why its folder is unreachable."`
	LastEvent time.Time `json:"last_event,omitzero" doc:"To the minute."`
	SilentAt  time.Time `json:"silent_at,omitzero" doc:"When it counts as silent, unless an event comes first."`
	// The rest is set for a watched source.
	Watched    bool      `json:"watched"`
	LastReport time.Time `json:"last_report,omitzero"`
	Progress
}

// Progress counts the files in a watched source's folders.
type Progress struct {
	Files   int `json:"files" minimum:"0" required:"false" nullable:"true"`
	Waiting int `json:"waiting" minimum:"0" required:"false" nullable:"true" doc:"Those of them that are still to be read."`
	Refused int `json:"refused" minimum:"0" required:"false" nullable:"true" doc:"Those of them that cannot be used."`
}

// A SourceReport is what the watcher of a source says after each look at its folders.
type SourceReport struct {
	Progress
	Current     bool    `json:"current" required:"false" nullable:"true" doc:"Every whole file has been delivered, apart from those that are history."`
	NextSeconds int     `json:"next_seconds" minimum:"1" maximum:"3600" doc:"When the next report will come."`
	Unreachable string  `json:"unreachable,omitempty" maxLength:"1000" nullable:"true" doc:"Why a folder cannot be listed."`
	Faults      []Fault `json:"faults,omitempty" maxItems:"20" doc:"The latest of the refused files that are not history. They count only in a current report."`
}

// A Fault is a file that cannot be used.
type Fault struct {
	Name  string    `json:"name" maxLength:"1000"`
	Cause string    `json:"cause" maxLength:"1000"`
	Since time.Time `json:"since" doc:"When it was first found so, by the watcher's clock."`
}

// SourceTerms answer a report.
type SourceTerms struct {
	Watched   bool      `json:"watched" doc:"Whether the configuration names the source as watched. If not, no check waits for it."`
	WatchFrom time.Time `json:"watch_from,omitzero"`
}

// History sums up the files from before watch_from, which gave facts and no cases.
type History struct {
	WatchFrom  time.Time      `json:"watch_from,omitzero"`
	Files      int            `json:"files"`
	First      time.Time      `json:"first,omitzero"`
	Last       time.Time      `json:"last,omitzero"`
	Types      map[string]int `json:"types" doc:"The files, by message type."`
	Rejections int            `json:"rejections" doc:"How often an answer among them rejects an interchange or a part of one."`
}

// Unmatched lists the interchanges that have been answered and never seen.
type Unmatched struct {
	Count int  `json:"count"`
	More  bool `json:"more" doc:"There are more than count, which stops at 1,000."`
	// Items holds the latest 50.
	Items []Answered `json:"items" nullable:"false"`
}

// Answered names an interchange as an answer does.
type Answered struct {
	Sender    string    `json:"sender"`
	Receiver  string    `json:"receiver"`
	Reference string    `json:"reference"`
	At        time.Time `json:"at" doc:"When an answer to it was received."`
}

// Report tells the server how a watched source stands.
func (c *Client) Report(ctx context.Context, source string, r SourceReport) (SourceTerms, error) {
	return post[SourceTerms](ctx, c, "/v1/sources/reports?source="+url.QueryEscape(source), r)
}

// An EventName is an event's identity.
type EventName struct {
	Source string `json:"source" minLength:"1"`
	ID     string `json:"id" minLength:"1"`
}

// A Reread answers the wish to have an event read again.
type Reread struct {
	Rebuilds bool `json:"rebuilds" doc:"False if this version makes the same facts of it as the one before."`
}

// Reread has the facts of a stored event rebuilt.
func (c *Client) Reread(ctx context.Context, e EventName) (Reread, error) {
	return post[Reread](ctx, c, "/v1/rereads", e)
}

// A Delivery says how a file has come. With neither time, it counts as received at its UNB time.
type Delivery struct {
	Source                string
	ReceivedAt, ArrivedAt time.Time
	// Mail says that the file is a mail, which has its time in it.
	Mail bool
}

// Deliver delivers one EDIFACT file, or one mail.
func (c *Client) Deliver(ctx context.Context, file io.Reader, how Delivery) (Admission, error) {
	query := url.Values{}
	if how.Source != "" {
		query.Set("source", how.Source)
	}
	path, mediaType := "/v1/edifact?", "application/edifact"
	if how.Mail {
		path, mediaType, how = "/v1/mail?", "message/rfc822", Delivery{}
	}
	for name, t := range map[string]time.Time{"received_at": how.ReceivedAt, "arrived_at": how.ArrivedAt} {
		if !t.IsZero() {
			query.Set(name, t.UTC().Format(time.RFC3339))
		}
	}
	var a Admission
	header, err := c.Do(ctx, http.MethodPost, path+query.Encode(), http.Header{"Content-Type": {mediaType}}, file, &a)
	a.Repeat = header.Get(RepeatHeader) == "true"
	return a, err
}

// Publish delivers one structured CloudEvent.
func (c *Client) Publish(ctx context.Context, cloudEvent []byte) (a Admission, err error) {
	_, err = c.Do(ctx, http.MethodPost, "/v1/events", http.Header{"Content-Type": {"application/cloudevents+json"}}, bytes.NewReader(cloudEvent), &a)
	return a, err
}
