package metering

import (
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Gateway is a smart meter gateway.
type Gateway struct {
	Certificates []Certificate `json:"certificates" jsonschema:"Those in use."`
	Channels     []Channel     `json:"cls_channels" jsonschema:"Its channels for control."`
	ContactAt    time.Time     `json:"last_contact_at" jsonschema:"When it was last heard."`
	SeenAt       time.Time     `json:"observed_at" jsonschema:"When the gateway administration made this record. Silence is measured up to then."`
}

// A Certificate is one of a gateway's.
type Certificate struct {
	Until   calendar.Date `json:"valid_until" jsonschema:"Its last day."`
	Revoked bool          `json:"revoked" jsonschema:"Whether it has been revoked."`
}

// A Channel leads to a controllable device.
type Channel struct {
	Active   bool          `json:"active" jsonschema:"Whether it is in use."`
	Product  string        `json:"produktcode,omitzero" jsonschema:"The product that it was ordered under."`
	Until    calendar.Date `json:"valid_until,omitzero" jsonschema:"Its last day."`
	Resource string        `json:"sr_id,omitzero" jsonschema:"Its controllable resource."`
}

var gateways = sp.Describe[Gateway](sp.Kind{Name: "gateway", Key: "device_id", About: "A smart meter gateway.", Personal: true, Lasting: true})

// SMGW watches a gateway's certificates, its channels and its contact.
func SMGW() *sp.Specialist {
	s := sp.New(gateways, sp.Profile{
		Slug: "smgw-diagnostics", Name: "Gateways", Goal: "Keep each smart meter gateway reachable, certified and rightly set up.",
		Arm: sp.MSB, Desk: sp.Metering, Window: "8h",
		Events: []string{
			"de.messwert.smgw.cert.expiry-warning", "de.messwert.cls.compliance-issue", warned, stored, "de.mako.process.initiated", "de.markt.geraet.konfiguration.updated",
		},
		Advice: sp.Text{English: "Have the gateway administration put this right.", German: "Lassen Sie dies von der Gateway-Administration beheben."},
		Example: `{"certificates": [{"valid_until": "2026-10-31", "revoked": false}], "cls_channels": [],
			"last_contact_at": "2026-10-13T08:00:00Z", "observed_at": "2026-10-13T08:15:00Z"}`,
	})
	var (
		notice   = s.Ours("notice_days", "90", "How long before its last day a certificate is first raised.")
		warning  = s.Ours("warning_days", "30", "From when it warns.")
		critical = s.Ours("critical_days", "7", "From when it is critical.")
		silence  = s.Ours("silence_minutes", "120", "How long a gateway may be unheard.")
	)
	// expires is a hit from one time before a certificate's last day until another, or for good.
	expires := func(from, until *sp.Limit) func(*Gateway, sp.Clock) sp.Verdict {
		return func(g *Gateway, now sp.Clock) sp.Verdict {
			if len(g.Certificates) == 0 {
				return sp.Lacks("certificates")
			}
			last := slices.MinFunc(g.Certificates, func(a, b Certificate) int { return strings.Compare(a.Until.String(), b.Until.String()) }).Until
			reached := func(lead *sp.Limit) bool { return now.Begun(last.AddDays(-lead.N())) }
			return sp.When(reached(from) && (until == nil || !reached(until)), "valid_until", last).By(sp.End(last))
		}
	}
	channels := func(faulty func(Channel, sp.Clock) bool) func(*Gateway, sp.Clock) sp.Verdict {
		return func(g *Gateway, now sp.Clock) sp.Verdict {
			return sp.Among("cls_channels", g.Channels, func(c Channel) bool { return c.Active && faulty(c, now) })
		}
	}
	s.Check("CERT_REVOKED", 95, "A certificate has been revoked", "Ein Zertifikat wurde gesperrt",
		func(g *Gateway, _ sp.Clock) sp.Verdict {
			return sp.Among("certificates", g.Certificates, func(c Certificate) bool { return c.Revoked })
		})
	s.Check("CERT_CRITICAL", 85, "A certificate has expired, or is about to", "Ein Zertifikat ist abgelaufen oder steht kurz davor", expires(critical, nil))
	s.Check("CERT_WARNING", 50, "A certificate expires soon", "Ein Zertifikat läuft bald ab", expires(warning, critical))
	s.Check("CERT_NOTICE", 20, "A certificate is due for renewal", "Ein Zertifikat steht zur Erneuerung an", expires(notice, warning))
	s.Check("CLS_NO_PRODUCT", 55, "An active control channel has no product code", "Einem aktiven Steuerkanal fehlt der Produktcode",
		channels(func(c Channel, _ sp.Clock) bool { return c.Product == "" }))
	s.Check("CLS_EXPIRED", 60, "An active control channel has expired", "Ein aktiver Steuerkanal ist abgelaufen",
		channels(func(c Channel, now sp.Clock) bool { return !c.Until.IsZero() && now.Over(c.Until) }))
	s.Check("CLS_NO_RESOURCE", 55, "An active control channel has no controllable resource", "Einem aktiven Steuerkanal fehlt die steuerbare Ressource",
		channels(func(c Channel, _ sp.Clock) bool { return c.Resource == "" }))
	s.Check("COMMUNICATION_FAULT", 70, "The gateway has not been heard for too long", "Das Gateway hat sich zu lange nicht gemeldet",
		func(g *Gateway, _ sp.Clock) sp.Verdict {
			return sp.When(g.SeenAt.Sub(g.ContactAt) > silence.Of(time.Minute), "last_contact_at", g.ContactAt)
		})
	return s.Specialist
}
