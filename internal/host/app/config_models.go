package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/port/auth"
	"github.com/klaerfall/klaerfall/internal/port/model"
)

// Models holds the language models, by the names that agents know them by.
type Models map[string]Model

// A Model is one model at one provider. docs/models.md explains each key.
type Model struct {
	Driver           string         `yaml:"driver"`
	ID               string         `yaml:"id"`
	URL              string         `yaml:"url,omitempty"`
	Region           string         `yaml:"region,omitempty"`
	Key              Secret         `yaml:"key,omitempty"`
	StructuredOutput bool           `yaml:"structured_output,omitempty"`
	MaxTokens        int            `yaml:"max_tokens,omitempty"`
	Timeout          Patience       `yaml:"timeout,omitempty"`
	Price            *budgets.Price `yaml:"price,omitempty"`
}

// These numbers are ours. The tokens leave a model room to think before it answers.
const (
	defaultMaxTokens    = 4000
	mostMaxTokens       = 32_000
	defaultModelTimeout = Patience(time.Minute)
	longestModelTimeout = Patience(10 * time.Minute)
	defaultModelBudget  = 20_000_000
)

// ModelBudget is the deployment's for a month.
type ModelBudget struct {
	Tokens *int           `yaml:"tokens,omitempty"`
	USD    *budgets.Money `yaml:"usd,omitempty"`
}

func (b ModelBudget) limit() budgets.Limit {
	return budgets.Limit{Tokens: *cmp.Or(b.Tokens, new(defaultModelBudget)), USD: b.USD}
}

func (ms Models) names() []string { return slices.Sorted(maps.Keys(ms)) }

func (c *Config) checkModels() error {
	errs := []error{c.Withhold.check()}
	if c.ModelBudget.limit().Tokens < 0 {
		errs = append(errs, errors.New("model_budget.tokens: write a whole number from 0"))
	}
	for _, name := range c.Models.names() {
		if !isName(name) {
			errs = append(errs, errors.New("models: the name of a model must start with a letter and hold only a-z, 0-9 and hyphens, 40 at most"))
		} else if err := c.Models[name].check(); err != nil {
			errs = append(errs, fmt.Errorf("models.%s.%w", name, err))
		}
	}
	return errors.Join(errs...)
}

// check quotes no text, since someone may have put a key there.
func (m Model) check() error {
	u, err := url.Parse(m.URL)
	switch {
	case !slices.Contains([]string{model.Bedrock, model.Anthropic, model.OpenAI}, m.Driver):
		return errors.New("driver: write bedrock, anthropic or openai, which is also for Gemini, Ollama, vLLM and llama.cpp")
	case m.ID == "":
		return errors.New("id: write the provider's name for the model")
	case m.URL != "" && (err != nil || !auth.Secure(u) || u.User != nil || u.RawQuery != ""):
		return errors.New("url: write an https address with no password or query; http is allowed on loopback only")
	case m.Driver == model.Bedrock && m.Key != Secret{}:
		return errors.New("key: Bedrock takes the credentials of AWS; remove it")
	case m.Driver != model.Bedrock && m.Region != "":
		return errors.New("region: only Bedrock has one; remove it")
	case m.MaxTokens < 0 || m.MaxTokens > mostMaxTokens:
		return fmt.Errorf("max_tokens: write a whole number from 1 to %d", mostMaxTokens)
	case m.Timeout < 0 || m.Timeout > longestModelTimeout:
		return errors.New("timeout: write a time of at most 10m, such as 60s")
	case m.Price != nil && (m.Price.Input == 0) != (m.Price.Output == 0):
		return errors.New("price: write both input and output, such as {input: 3, output: 15}, or a budget would count only one of them")
	}
	return nil
}

// complete fetches the keys. A server of one's own may need none.
func (ms Models) complete(dir string) error {
	var errs []error
	for _, name := range ms.names() {
		m := ms[name]
		if m.Key != (Secret{}) || m.URL == "" && (m.Driver == model.Anthropic || m.Driver == model.OpenAI) {
			errs = append(errs, m.Key.fetch("models."+name+".key", dir))
		}
		ms[name] = m
	}
	return errors.Join(errs...)
}

// serve refuses an agent that names a model which is not there, or whose cost a budget could not count.
func (c *Config) serve(a *agents.Agent) error {
	names := a.Models.OrDefault()
	_, plans := c.Models[names.Planning]
	_, reads := c.Models[names.Reading]
	switch {
	case a.Mode == agents.Coded, !plans && a.Converses() && a.Models.Planning == "": // that one says so when it is asked
		return nil
	case !plans:
		return fmt.Errorf("mode is %s, and there is no model %q; define it under models, or use mode: coded", a.Mode, names.Planning)
	case !reads && a.Models.Reading != "":
		return fmt.Errorf("models.reading is %q, and there is no such model; define it under models", names.Reading)
	}
	for _, name := range []string{names.Planning, names.Reading} {
		if m, ok := c.Models[name]; ok && m.Price == nil && cmp.Or(a.Budget.Run.USD, a.Budget.Month.USD, c.ModelBudget.USD) != nil {
			return fmt.Errorf("budget: one is in usd, and the model %q has no price; give it one, such as price: {input: 3, output: 15}", name)
		}
	}
	return nil
}

// Endpoint returns what a driver needs to reach the model.
func (m Model) Endpoint(name string) model.Endpoint {
	return model.Endpoint{Name: name, Driver: m.Driver, ID: m.ID, URL: m.URL, Region: m.Region, Key: m.Key.Value, Structured: m.StructuredOutput}
}

// A Connect opens the way to a model.
type Connect func(context.Context, model.Endpoint) (model.Client, error)

// Assemble returns the models with their defaults. Each connects on first use, if connect is not nil.
func (ms Models) Assemble(connect Connect) map[string]*counsel.Model {
	all := map[string]*counsel.Model{}
	for name, m := range ms {
		all[name] = &counsel.Model{
			Name: name, Driver: m.Driver, ID: m.ID, Place: cmp.Or(m.URL, m.Region), Price: *cmp.Or(m.Price, &budgets.Price{}),
			MaxTokens: cmp.Or(m.MaxTokens, defaultMaxTokens), Timeout: time.Duration(cmp.Or(m.Timeout, defaultModelTimeout)),
			Structured: m.StructuredOutput, Connect: connect.once(m.Endpoint(name)),
		}
	}
	return all
}

// once keeps a client, and not a failure.
func (connect Connect) once(e model.Endpoint) func(context.Context) (model.Client, error) {
	var (
		mu     sync.Mutex
		client model.Client
	)
	return func(ctx context.Context) (model.Client, error) {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case connect == nil:
			return nil, errors.New("this process has no right to call a model")
		case client != nil:
			return client, nil
		}
		opened, err := connect(ctx, e)
		if err == nil {
			client = opened
		}
		return opened, err
	}
}
