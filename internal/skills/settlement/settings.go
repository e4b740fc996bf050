package settlement

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/shopspring/decimal"
)

// Settings are the key settlement of the configuration. Each default is ours.
type Settings struct {
	// VersionPercent is how far a version may be from the one before, and OwnPercent from our own sum.
	VersionPercent *float64 `yaml:"version_percent"`
	OwnPercent     *float64 `yaml:"own_percent"`
	// FloorKWh is the difference up to which neither matters.
	FloorKWh *float64 `yaml:"floor_kwh"`
	// ActivationWerktag is the Werktag after its first month by which a series must be activated.
	ActivationWerktag *int `yaml:"activation_werktag"`
	// DailyDays is how many days after its day a daily series must have come.
	DailyDays *int `yaml:"daily_days"`
}

func or(given *float64, otherwise int64) decimal.Decimal {
	if given == nil {
		return decimal.New(otherwise, 0)
	}
	return decimal.NewFromFloat(*given)
}

func (s Settings) versionPercent() decimal.Decimal { return or(s.VersionPercent, 5) }

func (s Settings) ownPercent() decimal.Decimal { return or(s.OwnPercent, 1) }

func (s Settings) activationWerktag() int { return *cmp.Or(s.ActivationWerktag, new(5)) }

func (s Settings) dailyDays() int { return *cmp.Or(s.DailyDays, new(2)) }

// deviates reports whether an amount is further from a reference than both the floor and so many per cent.
func (s Settings) deviates(amount, reference, percent decimal.Decimal) bool {
	difference := amount.Sub(reference).Abs()
	return difference.GreaterThan(or(s.FloorKWh, 100)) && difference.Shift(2).GreaterThan(reference.Abs().Mul(percent))
}

// Check names the key and the remedy of each fault.
func (s Settings) Check() error {
	var errs []error
	within := func(key string, value *float64, most float64) {
		if value != nil && !(*value >= 0 && *value <= most) {
			errs = append(errs, fmt.Errorf("settlement.%s: write a number from 0 to %.0f", key, most))
		}
	}
	within("version_percent", s.VersionPercent, 1000)
	within("own_percent", s.OwnPercent, 1000)
	within("floor_kwh", s.FloorKWh, 1e9)
	days := func(key string, n int) {
		if n < 1 || n > 30 {
			errs = append(errs, fmt.Errorf("settlement.%s: write a number from 1 to 30", key))
		}
	}
	days("activation_werktag", s.activationWerktag())
	days("daily_days", s.dailyDays())
	return errors.Join(errs...)
}
