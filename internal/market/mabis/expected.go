package mabis

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
)

// Expected is a sum series that a BKV should get.
type Expected struct {
	Point       string         `json:"zaehlpunkt" jsonschema:"Its MaBiS-Zählpunkt, of 33 characters."`
	Gebiet      string         `json:"bilanzierungsgebiet" jsonschema:"The EIC of its Bilanzierungsgebiet."`
	Bilanzkreis string         `json:"bilanzkreis,omitempty" jsonschema:"The EIC of its Bilanzkreis."`
	Kind        Kind           `json:"kind,omitempty" jsonschema:"BK-SZR, which is the default, or BG-SZR."`
	Category    string         `json:"kategorie,omitempty" jsonschema:"A, which is the default, or B for a monthly series. C for a daily one."`
	Partner     string         `json:"partner" jsonschema:"The MP-ID of whoever builds it: the NB, or in B and C the ÜNB."`
	From        calendar.Month `json:"from" jsonschema:"The first delivery month."`
	Until       calendar.Month `json:"until,omitzero" jsonschema:"The last one, if there is one."`
}

// Daily reports whether the series comes for each day.
func (e Expected) Daily() bool { return e.Category == "C" }

// Covers reports whether the series is expected for a month.
func (e Expected) Covers(m calendar.Month) bool {
	return !e.From.IsZero() && !m.Before(e.From) && (e.Until.IsZero() || !e.Until.Before(m))
}

// Check says what is wrong, and how to put it right.
func (e Expected) Check() error {
	switch {
	case ident.CheckMeLo(e.Point) != nil:
		return errPoint(e.Point)
	case ident.CheckEIC(e.Gebiet) != nil:
		return errEIC(e.Gebiet)
	case e.Bilanzkreis != "" && ident.CheckEIC(e.Bilanzkreis) != nil:
		return errEIC(e.Bilanzkreis)
	case !slices.Contains([]Kind{"", BKSZR, BGSZR}, e.Kind):
		return fmt.Errorf("%.40q is no kind of series; write BK-SZR or BG-SZR", e.Kind)
	case !slices.Contains([]string{"", "A", "B", "C"}, e.Category):
		return fmt.Errorf("%.40q is no Kategorie; write A, B or C", e.Category)
	case errors.Is(ident.CheckMPID(e.Partner), ident.ErrForm):
		return fmt.Errorf("%.40q is no MP-ID; write its 13 digits", e.Partner)
	case e.From.IsZero():
		return errors.New("the first month is missing; write it as 2026-11")
	case !e.Until.IsZero() && e.Until.Add(1).Before(e.From):
		return errors.New("the last month is before the first; swap them")
	}
	return nil
}

func errPoint(text string) error {
	return fmt.Errorf("%.40q is no MaBiS-Zählpunkt; write its 33 characters", text)
}

func errEIC(text string) error {
	return fmt.Errorf("%.40q is no EIC; check its 16 characters, of which the last is a check character", text)
}

// A Sum is what the BKV's own books have for a series in a month.
type Sum struct {
	Point string          `json:"zaehlpunkt" jsonschema:"The MaBiS-Zählpunkt."`
	Month calendar.Month  `json:"month" jsonschema:"The delivery month."`
	KWh   decimal.Decimal `json:"kwh" jsonschema:"The energy in kWh, with a decimal point."`
}

// Check says what is wrong, and how to put it right.
func (s Sum) Check() error {
	switch {
	case ident.CheckMeLo(s.Point) != nil:
		return errPoint(s.Point)
	case s.Month.IsZero():
		return errors.New("the month is missing; write it as 2026-11")
	}
	return CheckAmount(s.KWh)
}

// CheckAmount refuses a number that no quantity of the market can be, and that would be costly to spell out.
func CheckAmount(d decimal.Decimal) error {
	if e := d.Exponent(); e < -18 || e > 15 || d.NumDigits() > 30 {
		return errors.New("a number is too large, or has too many decimals; check its unit")
	}
	return nil
}
