package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/mail"
	"regexp"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/report/notices"
)

// Channels holds the channels for notices, by name.
type Channels map[string]Channel

// A Channel is one mailbox or chat. docs/notices.md explains each key.
type Channel struct {
	Via     string `yaml:"via"`
	To      string `yaml:"to"`
	Webhook Secret `yaml:"webhook"`

	Desks    []string `yaml:"desks"`
	Language string   `yaml:"language"`
	Log      bool     `yaml:"log"`

	Digest       []calendar.TimeOfDay `yaml:"digest"`
	QuietHours   notices.Hours        `yaml:"quiet_hours"`
	WerktageOnly bool                 `yaml:"werktage_only"`
	UrgentWithin Lead                 `yaml:"urgent_within"`

	OnCall *OnCall `yaml:"on_call,omitempty"`
}

// A Lead is how long before a deadline it counts as about to pass.
type Lead time.Duration

// These are ours. The least leaves room for a timer on AWS, and for a person.
const (
	defaultLead = Lead(time.Hour)
	leastLead   = 10 * time.Minute
)

// MarshalText is the inverse of UnmarshalText.
func (l Lead) MarshalText() ([]byte, error) { return []byte(time.Duration(l).String()), nil }

// UnmarshalText reads a time such as 2h.
func (l *Lead) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if err != nil || d < leastLead {
		return fmt.Errorf("write a time of at least %.0fm, such as 30m or 2h", leastLead.Minutes())
	}
	*l = Lead(d)
	return nil
}

func (cs Channels) names() []string { return slices.Sorted(maps.Keys(cs)) }

func (cs Channels) log() bool {
	return slices.ContainsFunc(cs.names(), func(name string) bool { return cs[name].Log })
}

var nameForm = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)

// isName is for the names of channels, models and webhooks.
func isName(name string) bool { return len(name) <= 40 && nameForm.MatchString(name) }

func (c *Config) checkNotices() error {
	var errs []error
	if len(c.Notices) > 0 && c.URL == "" {
		errs = append(errs, errors.New("notices need url for their links; set it to where people reach Klärfall, such as https://klaerfall.example.com"))
	}
	for _, name := range c.Notices.names() {
		if !isName(name) {
			errs = append(errs, errors.New("notices: the name of a channel must start with a letter and hold only a-z, 0-9 and hyphens, 40 at most"))
		} else if err := c.Notices[name].check(c.Mail != nil); err != nil {
			errs = append(errs, fmt.Errorf("notices.%s.%w", name, err))
		}
	}
	return errors.Join(errs...)
}

// check quotes no text, since someone may have put a webhook's URL there.
func (ch Channel) check(hasMail bool) error {
	address, err := mail.ParseAddress(ch.To)
	switch byMail := ch.Via == "mail"; {
	case !byMail && formats[ch.Via] == nil:
		return errors.New("via: write mail, slack or teams")
	case byMail && (err != nil || address.Address != ch.To):
		return errors.New("to: write one bare mail address, such as mako@example.com; for several people, use a mailing list")
	case byMail && !hasMail:
		return errors.New("via: no mail server is configured; add the section mail, or on AWS the parameter MailFrom")
	case byMail && ch.Webhook != Secret{}:
		return errors.New("webhook: mail has none; remove it")
	case !byMail && ch.To != "":
		return errors.New("to: the webhook says where a chat message goes; remove it")
	case languages[ch.Language] == nil:
		return errors.New("language: write de or en")
	case len(ch.Desks) == 0 && !ch.Log, slices.Contains(ch.Desks, ""):
		return errors.New("desks: list the roles whose cases the channel hears of, such as [operator]")
	}
	if ch.OnCall != nil {
		return ch.checkOnCall()
	}
	if i := slices.IndexFunc(ch.Digest, ch.QuietHours.Contain); i >= 0 {
		return fmt.Errorf("digest: %s is within quiet_hours, so that digest would never be sent; move one of the two", ch.Digest[i])
	}
	return nil
}

var (
	formats   = map[string]notices.Format{"slack": notices.Slack, "teams": notices.Teams}
	languages = map[string]*notices.Language{"": notices.German, "de": notices.German, "en": notices.English}
)

func (cs Channels) complete(dir string) error {
	var errs []error
	for _, name := range cs.names() {
		ch, key := cs[name], "notices."+name+".webhook"
		if formats[ch.Via] == nil || !isName(name) {
			continue
		}
		if err := ch.Webhook.fetch(key, dir); err != nil {
			errs = append(errs, err)
		} else if err := notices.CheckWebhook(ch.Webhook.Value); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", key, err))
		}
		cs[name] = ch
	}
	return errors.Join(errs...)
}

func newOffice(c Config, b Backends, db *store.DB, cal *calendar.Calendar, live *agents.Live) *notices.Office {
	o := &notices.Office{DB: db, Log: b.Log, URL: c.inboxURL(), Agents: live}
	for _, name := range c.Notices.names() {
		ch := c.Notices[name]
		schedule := notices.Schedule{Digest: ch.Digest, Quiet: ch.QuietHours, Lead: time.Duration(cmp.Or(ch.UrgentWithin, defaultLead))}
		if ch.WerktageOnly {
			schedule.Werktage = cal
		}
		o.Channels = append(o.Channels, &notices.Channel{
			Name: name, Desks: ch.Desks, Log: ch.Log, Language: languages[ch.Language], Schedule: schedule, Way: ch.way(name, c, b),
			OnCall: ch.OnCall.rules(cal),
		})
	}
	return o
}

func (ch Channel) way(name string, c Config, b Backends) notices.Way {
	if ch.Via == "mail" {
		return notices.ByMail(b.Mail, c.Mail.From, ch.To)
	}
	return notices.ByWebhook(formats[ch.Via], func(ctx context.Context) (string, error) {
		if b.Webhook == nil {
			return ch.Webhook.Value, nil
		}
		return b.Webhook(ctx, name)
	})
}
