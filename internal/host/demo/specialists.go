package demo

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/sandbox"
	"github.com/klaerfall/klaerfall/internal/skills"
)

// employ switches every specialist on, and makes the market their back office. At the first start, that gets
// each one's example and names it in an event, so the record is read over MCP.
func employ(ctx context.Context, c *app.Config, market *sandbox.Market, firstStart bool) error {
	c.Specialists = skills.Thresholds{}
	office, granted := app.Server{URL: c.Connector.URL + "/mcp", Token: c.Connector.PreviewToken}, map[string]bool{}
	for _, s := range skills.Specialists() {
		c.Specialists[s.Slug], c.Agents[s.Slug] = nil, yaml.RawMessage("{autonomy: act_with_approval, desk: {roles: ["+string(s.Desk)+", operator]}}")
		if tool := s.Record.Tool(); !granted[tool] {
			office.Reads, granted[tool] = append(office.Reads, tool), true
		}
		if !firstStart {
			continue
		}
		// One key may name several kinds of record, and an event about it concerns them all.
		id := "DEMO-" + strings.ToUpper(canon.ID(4, s.Example))
		for _, other := range skills.Specialists() {
			if other.Record.Key == s.Record.Key && (other.Record.Name != s.Record.Name || other.Slug == s.Slug) {
				if err := market.PutRecord(ctx, other.Record.Tool(), id, json.RawMessage(other.Example)); err != nil {
					return err
				}
			}
		}
		if err := market.Announce(ctx, s.Events[0], canon.JSON(map[string]string{s.Record.Key: id})); err != nil {
			return err
		}
	}
	c.Servers = app.Servers{"back-office": office}
	return nil
}
