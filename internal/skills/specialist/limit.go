package specialist

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/mabis"
)

// A Limit is a threshold, which the configuration can change. One whose default
// is written without a decimal point is a whole number. Its name ends in its unit.
type Limit struct {
	Name, About string
	Value       decimal.Decimal
	// Basis is the rule that is claimed to set it, which nobody has verified. It is empty for a default of ours.
	Basis string
}

// Ours adds a limit that no rule sets.
func (s *Specialist) Ours(name, value, about string) *Limit { return s.Claimed(name, value, "", about) }

// Claimed adds one that a rule is said to set.
func (s *Specialist) Claimed(name, value, basis, about string) *Limit {
	l := &Limit{name, about, decimal.RequireFromString(value), basis}
	s.Limits = append(s.Limits, l)
	return l
}

// N returns a whole limit.
func (l *Limit) N() int { return int(l.Value.IntPart()) }

// Of returns so many of a unit of time.
func (l *Limit) Of(unit time.Duration) time.Duration { return time.Duration(l.N()) * unit }

// PercentOf returns that share of a whole.
func (l *Limit) PercentOf(whole decimal.Decimal) decimal.Decimal { return Percent(l.Value, whole) }

// Exceeded reports whether d is above the limit.
func (l *Limit) Exceeded(d decimal.Decimal) bool { return d.GreaterThan(l.Value) }

// Apart reports whether two amounts differ by more than the limit.
func (l *Limit) Apart(a, b decimal.Decimal) bool { return l.Exceeded(a.Sub(b).Abs()) }

func (l *Limit) String() string { return l.Value.StringFixed(-l.Value.Exponent()) }

// Percent returns a share of a whole, exactly.
func Percent(share, whole decimal.Decimal) decimal.Decimal { return whole.Mul(share).Shift(-2) }

// Sum adds up one amount of each item.
func Sum[T any](items []T, amount func(T) decimal.Decimal) (sum decimal.Decimal) {
	for _, item := range items {
		sum = sum.Add(amount(item))
	}
	return sum
}

// maxLimit is ours. So many Werktage can still be counted, and so many hours still be added.
const maxLimit = 10_000

// Configure changes limits. Its error begins with the name of the one at fault.
func (s *Specialist) Configure(values map[string]decimal.Decimal) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value, i := values[name], slices.IndexFunc(s.Limits, func(l *Limit) bool { return l.Name == name })
		switch {
		case i < 0:
			return fmt.Errorf("%s: there is no such threshold; `klaerfall specialists %s` lists them", name, s.Slug)
		case mabis.CheckAmount(value) != nil || value.IsNegative() || value.GreaterThan(decimal.NewFromInt(maxLimit)):
			return fmt.Errorf("%s: write a number from 0 to %d", name, maxLimit)
		case s.Limits[i].Value.Exponent() >= 0 && !value.IsInteger():
			return fmt.Errorf("%s: write a whole number", name)
		}
		s.Limits[i].Value = value
	}
	return nil
}
