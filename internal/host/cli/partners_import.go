package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/sheet"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// readList refuses a large file itself, since a gateway might do so without saying why.
func readList(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	list, err := io.ReadAll(io.LimitReader(file, sheet.MaxBytes+1))
	if len(list) > sheet.MaxBytes {
		return nil, sheet.ErrTooLarge
	}
	return list, err
}

func previewCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "preview FILE", Short: "Show what importing a CSV list would change; exit 1 if a row is faulty", Args: args(1, 1)}
	return remote(cmd, func(ctx context.Context, c *call) error {
		list, err := readList(c.args[0])
		if err != nil {
			return err
		}
		preview, err := c.api.PreviewImport(ctx, list)
		if err != nil {
			return err
		}
		err = c.show(preview, func() {
			printPreview(c.out, &preview)
			if preview.Counts.New+preview.Counts.Changed > 0 {
				printf(c.out, "To apply the new and changed rows, run `klaerfall partners import` with this file and\n  --plan-hash %s\n", preview.PlanHash)
			}
		})
		if err == nil && preview.Counts.Faulty > 0 {
			return exit(exitFindings)
		}
		return err
	})
}

func importCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "import FILE --plan-hash HASH", Short: "Import a CSV list as it was previewed, without its faulty rows", Args: args(1, 1)}
	hash := cmd.Flags().String("plan-hash", "", "the `HASH` that the preview gave")
	return remote(cmd, func(ctx context.Context, c *call) error {
		if *hash == "" {
			return errors.New("run `klaerfall partners preview` on the file first, and give its --plan-hash")
		}
		list, err := readList(c.args[0])
		if err != nil {
			return err
		}
		done, err := c.api.Import(ctx, filepath.Base(c.args[0]), list, *hash)
		if err != nil {
			return err
		}
		err = c.show(done, func() {
			printf(c.out, "Import %s has stored %s. The file had %s.\n", done.ID, count(done.Written, "partner"), spellCounts(done.Counts))
			if !done.Complete {
				printf(c.out, "It stopped early. Preview and import the file again for the rest.\n")
			}
		})
		if err == nil && !done.Complete {
			return exit(exitFindings)
		}
		return err
	})
}

func spellCounts(n client.ImportCounts) string {
	return fmt.Sprintf("%d new, %d changed, %d unchanged, %d faulty", n.New, n.Changed, n.Unchanged, n.Faulty)
}

func printPreview(w io.Writer, p *client.ImportPreview) {
	rows := [][]string{{"ROW", "STATUS", "MP-ID", "WHAT"}}
	for _, row := range p.Rows {
		lines := []string{row.Name}
		if row.Fault != nil {
			lines[0] = row.Fault.Detail
		} else if len(row.Changes) > 0 {
			lines = spellChanges(row.Changes)
		}
		rows = append(rows, []string{strconv.Itoa(row.Row), row.Status, cmp.Or(row.Partner, "-"), lines[0]})
		for _, line := range lines[1:] {
			rows = append(rows, []string{"", "", "", line})
		}
	}
	printTable(w, rows)
	printf(w, "\n%s. Nothing has been stored.\n", spellCounts(p.Counts))
	if len(p.Ignored) > 0 {
		printf(w, "Columns that are not imported: %s.\n", strings.Join(p.Ignored, ", "))
	}
}

func spellChanges(changes []client.ImportChange) []string {
	lines := make([]string, len(changes))
	for i, c := range changes {
		switch {
		case c.Source == "configuration":
			lines[i] = fmt.Sprintf("%s: %s, overruled by %s in the configuration", c.Field, cmp.Or(c.Imported, "(none)"), c.After)
		case c.Source == "partin":
			lines[i] = fmt.Sprintf("%s: %s -> %s, from its PARTIN", c.Field, c.Before, c.After)
		case c.Before == "" || c.Before == c.After:
			lines[i] = fmt.Sprintf("%s: %s", c.Field, c.After)
		default:
			lines[i] = fmt.Sprintf("%s: %s -> %s", c.Field, c.Before, cmp.Or(c.After, "(none)"))
		}
	}
	return lines
}

func importsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "imports", Short: "List who imported what, the newest first", Args: args(0, 0)}
	return remote(cmd, func(ctx context.Context, c *call) error {
		all, err := client.All[client.Import](ctx, c.api, "/v1/partner-imports?limit=200")
		if err != nil {
			return err
		}
		return c.show(client.Page[client.Import]{Items: all}, func() {
			rows := [][]string{{"IMPORT", "TIME (BERLIN)", "BY", "FILE", "STORED", "ROWS"}}
			for _, i := range all {
				rows = append(rows, []string{i.ID, calendar.Spell(i.At), i.By, cmp.Or(i.File, "-"), strconv.Itoa(i.Written), spellCounts(i.Counts)})
			}
			printTable(c.out, rows)
		})
	})
}
