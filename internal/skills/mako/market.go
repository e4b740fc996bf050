package mako

import (
	"context"
	"encoding/json"

	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// MarketTool returns a tool of the market system, where it has the name remote.
// effect is given a receipt with at least one reference.
func MarketTool[Arguments any](s *Site, remote string, policy skill.Policy, effect func(Arguments, connector.Receipt) []facts.Entry) *skill.Tool {
	tool := &skill.Tool{Name: remote, Policy: policy, Schema: skill.SchemaOf[Arguments]()}
	tool.Effect = func(arguments json.RawMessage, receipt connector.Receipt) (skill.Effect, error) {
		var a Arguments
		if err := json.Unmarshal(arguments, &a); err != nil || len(receipt.References) == 0 {
			return skill.Effect{}, err
		}
		return skill.Effect{Facts: effect(a, receipt)}, nil
	}
	market := s.Market
	if market == nil {
		tool.Missing = "connector"
		return tool
	}
	tool.Preview = func(ctx context.Context, arguments json.RawMessage) (connector.Preview, error) {
		return market.Preview(ctx, remote, arguments)
	}
	tool.Execute = func(ctx context.Context, key string, req connector.ExecuteRequest) (connector.Receipt, error) {
		return market.Execute(ctx, remote, key, req)
	}
	tool.Lookup = market.Lookup
	return tool
}
