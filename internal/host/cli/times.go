package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
)

// maxDays is ours: about forty years.
const maxDays = 10_000

// parseTime reads a flag's time. One without an offset is Berlin's, and "" is the zero time.
func parseTime(flag, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	text = strings.ToUpper(strings.TrimSpace(text))
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04",
		time.DateTime, "2006-01-02 15:04", time.DateOnly, "2.1.2006 15:04", "2.1.2006",
	} {
		if t, err := time.ParseInLocation(layout, text, calendar.Berlin); err == nil {
			return t.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("--%s %q is no time; write 2026-12-14T09:30:00Z, or \"2026-12-14 10:30\" for Berlin time", flag, text)
}

// holidayFlag lets an operator add days that are no Werktage.
func holidayFlag(cmd *cobra.Command) func() ([]calendar.Date, error) {
	texts := cmd.Flags().StringSlice("holiday", nil, "a further `DATE` that is no Werktag; may repeat")
	return func() ([]calendar.Date, error) {
		dates := make([]calendar.Date, len(*texts))
		for i, text := range *texts {
			var err error
			if dates[i], err = calendar.ParseDate(text); err != nil {
				return nil, fmt.Errorf("--holiday: %w", err)
			}
		}
		return dates, nil
	}
}

func calendarCommand() *cobra.Command {
	add := &cobra.Command{
		Use:     "add DATE --days=N",
		Short:   "Print the n-th Werktag after a date, or before it if N is negative",
		Example: "  klaerfall calendar add 2026-11-30 --days=12",
		Args:    args(1, 1),
	}
	// As a string, so that 010 is ten and not octal.
	days := add.Flags().String("days", "", "the number `N` of Werktage")
	holidays := holidayFlag(add)
	add.RunE = func(cmd *cobra.Command, given []string) error {
		start, err := calendar.ParseDate(given[0])
		if err != nil {
			return err
		}
		n, err := strconv.Atoi(*days)
		if err != nil || n < -maxDays || n > maxDays {
			return fmt.Errorf("give --days=N, a whole number from -%d to %d", maxDays, maxDays)
		}
		extra, err := holidays()
		if err != nil {
			return err
		}
		printf(cmd.OutOrStdout(), "%s\n", calendar.New(extra...).Add(start, n))
		return nil
	}
	return family("calendar", "Count in Werktage", add)
}
