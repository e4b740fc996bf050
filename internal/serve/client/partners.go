package client

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"
)

// MaxPartnerIDs is how many partners one request can ask for by MP-ID.
const MaxPartnerIDs = 200

// A Partner has the values that count: those of the configuration, else of an import, else of its PARTIN.
type Partner struct {
	ID       string    `json:"id" doc:"The MP-ID."`
	Name     string    `json:"name,omitempty"`
	Role     string    `json:"role,omitempty" doc:"The market role, such as NB, ÜNB or BIKO."`
	Email    string    `json:"email,omitempty" doc:"Where a chase mail goes."`
	Contact  string    `json:"contact,omitempty"`
	Phone    string    `json:"phone,omitempty"`
	Sources  []string  `json:"sources" nullable:"false" enum:"configuration,ledger,import,partin" doc:"Where those values come from."`
	Deferral *Deferral `json:"deferral,omitempty" doc:"The one that holds now."`
}

// Partners is a page of the directory.
type Partners struct {
	Items   []Partner `json:"items" nullable:"false"`
	Next    string    `json:"next" doc:"Pass it back as cursor for the next page. Empty on the last."`
	Total   int       `json:"total" doc:"The matches on all pages."`
	Partial bool      `json:"partial,omitzero" doc:"The directory has more than 10,000 partners, and only those that changed last were searched."`
}

// A PartnerDetail is all that the directory has on a partner.
type PartnerDetail struct {
	Partner
	Values    []PartnerValue   `json:"values" nullable:"false" doc:"What each source says. The first for a field counts."`
	Contacts  []PartnerContact `json:"contacts" nullable:"false" doc:"All that its latest PARTIN names."`
	Deferrals []Deferral       `json:"deferrals" nullable:"false" doc:"Each setting and lifting, the newest first."`
}

// A PartnerValue is what one source says about one field.
type PartnerValue struct {
	Field     string    `json:"field" enum:"name,role,email,contact,phone"`
	Value     string    `json:"value"`
	Source    string    `json:"source" enum:"configuration,ledger,import,partin"`
	Overruled bool      `json:"overruled"`
	Reference string    `json:"reference,omitempty" doc:"The id of the partner's last import, or the UNB reference of the PARTIN."`
	By        string    `json:"by,omitempty" doc:"Who made that import."`
	At        time.Time `json:"at,omitzero"`
}

// A PartnerContact is a person or desk that a PARTIN names.
type PartnerContact struct {
	Topic string `json:"topic" doc:"The qualifier of its NAD. Z10 is data exchange."`
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
	Phone string `json:"phone,omitempty"`
}

// A Deferral is a person's note that a partner is not to be written to, or that it may be again.
type Deferral struct {
	Until  string    `json:"until,omitempty" format:"date" doc:"The last day on which it holds, in Berlin. A lifting has none."`
	Reason string    `json:"reason,omitempty"`
	By     string    `json:"by"`
	At     time.Time `json:"at"`
}

// A DeferralRequest sets a deferral, in place of any that holds.
type DeferralRequest struct {
	Until  string `json:"until" format:"date" doc:"The last day on which it holds: today, or up to 366 days ahead."`
	Reason string `json:"reason" minLength:"1" maxLength:"500"`
}

// A Lifting ends a deferral early.
type Lifting struct {
	Reason string `json:"reason,omitempty" maxLength:"500" nullable:"true"`
}

// A PartnerExchange is a file between us and a partner, with what became of it.
type PartnerExchange struct {
	ID           string    `json:"id" doc:"For /v1/exchanges/{id}, which has the verdict on each transaction."`
	Direction    string    `json:"direction" enum:"sent,received"`
	Reference    string    `json:"reference"`
	Type         string    `json:"type"`
	PIDs         []string  `json:"pids,omitempty"`
	At           time.Time `json:"at" doc:"When it reached its receiver."`
	Verdict      string    `json:"verdict" enum:"accepted,rejected,partly_rejected,pending,overdue,answered,test,unknown"`
	Transactions int       `json:"transactions"`
	Accepted     int       `json:"accepted"`
	Rejected     int       `json:"rejected"`
	Codes        []string  `json:"codes,omitempty"`
	Due          time.Time `json:"due,omitzero" doc:"When the missing answer is owed."`
	Replaces     string    `json:"replaces,omitempty"`
	ResentAs     []string  `json:"resent_as,omitempty"`
}

// ImportCounts say how many rows have each status.
type ImportCounts struct {
	New       int `json:"new"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	Faulty    int `json:"faulty"`
}

// An ImportPreview is what importing a list would do.
type ImportPreview struct {
	PlanHash string       `json:"plan_hash" doc:"Covers the file and all of this preview."`
	Counts   ImportCounts `json:"counts"`
	Fields   []string     `json:"fields" nullable:"false" doc:"Those that the file has a column for."`
	Ignored  []string     `json:"ignored" nullable:"false" doc:"The headers of its other columns."`
	Rows     []ImportRow  `json:"rows" nullable:"false"`
}

// An ImportRow is the plan for one row of a list.
type ImportRow struct {
	Row     int            `json:"row" doc:"As a spreadsheet numbers it."`
	Status  string         `json:"status" enum:"new,changed,unchanged,faulty"`
	Partner string         `json:"partner,omitempty"`
	Name    string         `json:"name,omitempty"`
	Changes []ImportChange `json:"changes,omitempty"`
	Fault   *ImportFault   `json:"fault,omitempty"`
}

// An ImportChange is a field whose imported value would be another.
type ImportChange struct {
	Field    string `json:"field" enum:"name,role,email,contact,phone"`
	Imported string `json:"imported" doc:"The row's value. An empty one removes what was imported before."`
	Before   string `json:"before" doc:"The value that counts now."`
	After    string `json:"after" doc:"The value that would count."`
	Source   string `json:"source,omitempty" enum:"configuration,ledger,import,partin" doc:"Where after comes from."`
}

// An ImportFault is why a row is left out.
type ImportFault struct {
	Reason string `json:"reason" doc:"A stable name, such as id_rounded."`
	Detail string `json:"detail"`
}

// An Import is a list that a person has applied.
type Import struct {
	ID       string       `json:"id"`
	By       string       `json:"by"`
	At       time.Time    `json:"at"`
	File     string       `json:"file,omitempty"`
	PlanHash string       `json:"plan_hash"`
	Counts   ImportCounts `json:"counts"`
	Written  int          `json:"written"`
	Complete bool         `json:"complete" doc:"False if it ran out of time or met another import. Import the file again for the rest."`
}

func partnerPath(id string) string { return "/v1/partners/" + url.PathEscape(id) }

// PartnerNames returns the name of each of these MP-IDs that has one. They may repeat, or be empty.
func (c *Client) PartnerNames(ctx context.Context, ids []string) (map[string]string, error) {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return id == "" || strings.Contains(id, ",") })
	names := map[string]string{}
	for some := range slices.Chunk(ids, MaxPartnerIDs) {
		page, err := Get[Partners](ctx, c, "/v1/partners?id="+url.QueryEscape(strings.Join(some, ",")))
		if err != nil {
			return nil, err
		}
		for _, p := range page.Items {
			if p.Name != "" {
				names[p.ID] = p.Name
			}
		}
	}
	return names, nil
}

// Partner reads one partner.
func (c *Client) Partner(ctx context.Context, id string) (PartnerDetail, error) {
	return Get[PartnerDetail](ctx, c, partnerPath(id))
}

// PartnerExchanges reads a page of the files between us and a partner, the newest first.
func (c *Client) PartnerExchanges(ctx context.Context, id, cursor string) (Page[PartnerExchange], error) {
	return Get[Page[PartnerExchange]](ctx, c, partnerPath(id)+"/exchanges?cursor="+url.QueryEscape(cursor))
}

// Defer keeps a partner from being written to.
func (c *Client) Defer(ctx context.Context, id string, d DeferralRequest) (PartnerDetail, error) {
	return post[PartnerDetail](ctx, c, partnerPath(id)+"/defer", d)
}

// Lift ends a partner's deferral.
func (c *Client) Lift(ctx context.Context, id, reason string) (PartnerDetail, error) {
	return post[PartnerDetail](ctx, c, partnerPath(id)+"/lift", Lifting{reason})
}

// PreviewImport says what importing a list of partners would do.
func (c *Client) PreviewImport(ctx context.Context, list []byte) (ImportPreview, error) {
	return postCSV[ImportPreview](ctx, c, "/v1/partner-imports/preview", list)
}

// Import applies a list, if its preview still has that hash. The file's name is for the record.
func (c *Client) Import(ctx context.Context, name string, list []byte, planHash string) (Import, error) {
	return postCSV[Import](ctx, c, "/v1/partner-imports?"+url.Values{"file": {name}, "plan_hash": {planHash}}.Encode(), list)
}
