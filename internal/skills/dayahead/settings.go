package dayahead

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
)

// Settings are the key day_ahead of the configuration. All times are on the day before delivery.
type Settings struct {
	// Regelzonen are those that need a schedule each day. Without any, it is those that have had one.
	Regelzonen []string            `yaml:"regelzonen"`
	Gate       *calendar.TimeOfDay `yaml:"gate"`
	WarnFrom   *calendar.TimeOfDay `yaml:"warn_from"`
	// TraderDeadline makes the trader's file a duty even if none has been seen yet.
	TraderDeadline *calendar.TimeOfDay `yaml:"trader_deadline"`
	CustomerEmail  string              `yaml:"customer_email"`
	LimitPercent   int64               `yaml:"limit_percent"`
}

// The gate is the Bilanzkreisvertrag's. The other defaults are ours.
const (
	defaultGate    calendar.TimeOfDay = 14*60 + 30
	defaultWarning calendar.TimeOfDay = 60 // before the gate
	defaultTrader  calendar.TimeOfDay = 11 * 60
	defaultPercent                    = 90
)

func (s Settings) gateTime() calendar.TimeOfDay { return *cmp.Or(s.Gate, new(defaultGate)) }

func (s Settings) warnTime() calendar.TimeOfDay {
	return *cmp.Or(s.WarnFrom, new(s.gateTime()-defaultWarning))
}

func (s Settings) gate(delivery calendar.Date) time.Time {
	return s.gateTime().On(delivery.AddDays(-1))
}

func (s Settings) warning(delivery calendar.Date) time.Time {
	return s.warnTime().On(delivery.AddDays(-1))
}

func (s Settings) trader(delivery calendar.Date) time.Time {
	return cmp.Or(s.TraderDeadline, new(defaultTrader)).On(delivery.AddDays(-1))
}

// Check names the key and the remedy of each fault.
func (s Settings) Check() error {
	var errs []error
	for _, zone := range s.Regelzonen {
		if _, err := regelzone(zone); err != nil {
			errs = append(errs, fmt.Errorf("day_ahead.regelzonen: %w", err))
		}
	}
	if s.warnTime() >= s.gateTime() || s.warnTime() < 0 {
		errs = append(errs, fmt.Errorf("day_ahead.warn_from: it must be before the gate at %s", s.gateTime()))
	}
	if s.CustomerEmail != "" && ident.CheckEmail(s.CustomerEmail) != nil {
		errs = append(errs, fmt.Errorf("day_ahead.customer_email: %q is not one bare mail address, such as prognose@kunde.example", s.CustomerEmail))
	}
	if s.LimitPercent < 0 || s.LimitPercent > 100 {
		errs = append(errs, errors.New("day_ahead.limit_percent: write a number from 1 to 100"))
	}
	return errors.Join(errs...)
}
