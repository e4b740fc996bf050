package app

import (
	"errors"
	"fmt"
	"maps"
	"net/mail"
	"net/url"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/port/auth"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/skills"
)

// A Config is the configuration file. docs/configuration.md explains each key.
type Config struct {
	Self   []string `yaml:"self"`
	Data   string   `yaml:"data"`
	Listen string   `yaml:"listen"`
	// URL is where people reach the inbox, for sign-in and for links in notices.
	URL       string          `yaml:"url"`
	WatchFrom calendar.Date   `yaml:"watch_from"`
	Holidays  []calendar.Date `yaml:"holidays"`

	Sources Sources `yaml:"sources"`
	// SilentAfter is the limit for all sources together.
	SilentAfter SilentAfter      `yaml:"silent_after"`
	Producers   policy.Producers `yaml:"producers"`
	Heartbeat   *Heartbeat       `yaml:"heartbeat"`
	Limits      Limits           `yaml:"limits"`
	// MetricsListen is where Prometheus scrapes, if anywhere.
	MetricsListen string `yaml:"metrics_listen"`

	OIDC      OIDC               `yaml:"oidc"`
	Connector *Connector         `yaml:"connector"`
	Servers   Servers            `yaml:"mcp_servers"`
	Mail      *Mail              `yaml:"mail"`
	Partners  map[string]Partner `yaml:"partners"`
	Notices   Channels           `yaml:"notices"`

	Attestation Attestation `yaml:"attestation"`
	Sealing     Sealing     `yaml:"sealing"`
	Retention   Retention   `yaml:"retention"`
	// Register is the folder in which erasures and the last checkpoint are listed, if that is not Data.
	Register string   `yaml:"register"`
	Webhooks Webhooks `yaml:"webhooks"`

	Models      Models      `yaml:"models"`
	ModelBudget ModelBudget `yaml:"model_budget"`
	Withhold    Withhold    `yaml:"withhold"`

	skills.Settings `yaml:",inline"`

	// Agents overlays the bundled definition with the same slug, or defines another agent.
	Agents map[string]yaml.RawMessage `yaml:"agents"`
	// Disabled names the agents that are switched off.
	Disabled []string `yaml:"disabled_agents"`
	// Policies replaces the bundled ones, and ExtraPolicies adds to either.
	Policies      []string `yaml:"policies"`
	ExtraPolicies []string `yaml:"extra_policies"`
}

// OIDC names the issuer whose tokens count.
type OIDC struct {
	Issuer     string `yaml:"issuer"`
	Audience   string `yaml:"audience"`
	RolesClaim string `yaml:"roles_claim"`
	// DiscoveryURL is where the issuer is reached, if not under its own name.
	DiscoveryURL string `yaml:"discovery_url"`
	// LoginClient is the public client that `klaerfall login` uses, if it is not Audience.
	LoginClient string `yaml:"login_client"`
	// ProducerClient names the Cognito clients, with commas between, whose own tokens have the role producer.
	ProducerClient string `yaml:"producer_client"`
}

// Mail is the SMTP server.
type Mail struct {
	From     string `yaml:"from"`
	Host     string `yaml:"host"`
	Port     int    `yaml:"port"`
	TLS      string `yaml:"tls"`
	Username string `yaml:"username"`
	Password Secret `yaml:"password"`
}

// A Partner holds what the configuration says about one MP-ID.
type Partner struct {
	Email string `yaml:"email"`
}

// A Secret says where a credential is. The file itself never holds one.
type Secret struct {
	Env   string `yaml:"env"`
	File  string `yaml:"file"`
	Value string `yaml:"-"`
}

// Validate checks what the backends do not check themselves. A wrong check
// digit passes, since test systems often have one.
func (c *Config) Validate() error {
	var errs []error
	if len(c.Self) == 0 {
		errs = append(errs, errors.New("self is empty; list your own MP-IDs, such as self: [9900000000011]"))
	}
	for _, id := range c.Self {
		if err := ident.CheckMPID(id); errors.Is(err, ident.ErrForm) {
			errs = append(errs, fmt.Errorf("self: %q: %w; copy it from the UNB of a file that you have sent", id, err))
		}
	}
	if slices.Contains(c.Holidays, calendar.Date{}) {
		errs = append(errs, errors.New("holidays has an empty entry; write a date there, or remove it"))
	}
	if c.OIDC.Issuer == "" || c.OIDC.Audience == "" {
		errs = append(errs, errors.New("oidc needs issuer and audience, since every caller is known by a token; docs/sign-in.md says where to find them"))
	}
	if c.Mail != nil {
		if _, err := mail.ParseAddress(c.Mail.From); err != nil {
			errs = append(errs, fmt.Errorf("mail.from: %q is no mail address; give the one that mail is sent from", c.Mail.From))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c.Partners)) {
		partner := c.Partners[id]
		if err := ident.CheckMPID(id); errors.Is(err, ident.ErrForm) {
			errs = append(errs, fmt.Errorf("partners.%s: %w; name each partner by its MP-ID", id, err))
		}
		if address, err := mail.ParseAddress(partner.Email); err != nil || address.Address != partner.Email {
			errs = append(errs, fmt.Errorf("partners.%s.email: %q is not one bare mail address, such as mako@partner.example", id, partner.Email))
		}
	}
	return errors.Join(append(errs, c.checkNotices(), c.checkSources(), c.checkModels(), c.Producers.Check(), c.Attestation.check(), c.Webhooks.check(), c.Servers.check(), c.Check())...)
}

func (c *Config) inboxURL() string { return strings.TrimSuffix(c.URL, "/") }

func (c *Config) checkURL() error {
	if err := CheckURL(c.URL); err != nil && c.URL != "" {
		return fmt.Errorf("url: %w", err)
	}
	return nil
}

// CheckURL refuses an address at which people cannot be signed in to the inbox.
func CheckURL(address string) error {
	address = strings.TrimSuffix(address, "/")
	u, err := url.Parse(address)
	if err != nil || !auth.Secure(u) || !strings.EqualFold(address, u.Scheme+"://"+u.Host) {
		return errors.New("write where people reach Klärfall, with no path, such as https://klaerfall.example.com; http is allowed on loopback only")
	}
	return nil
}
