package acceptance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/goccy/go-yaml"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/cloud/cloudtest"
	"github.com/klaerfall/klaerfall/internal/host/local"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
)

// functions is the runtime on AWS: the real handlers, wired as the template says.
type functions struct {
	*cloudtest.Cloud
	rig *rig
	// collector is the parameter OtlpEndpoint.
	collector string
	// accounts is the parameter ProducerAccounts.
	accounts string
	// role is the parameter MarketRole.
	role string
	said sync.Map
}

func onLambda(r *rig) runtime {
	var mailServer app.Backends
	r.check(local.ConnectMail(r.config, &mailServer))
	f := &functions{rig: r, Cloud: cloudtest.New(r.tb, cloudtest.Config{
		Now: r.Now, Mail: mailServer.Mail,
		Secrets: map[string]string{"ObjectKey": "object key", "PreviewToken": "preview", "ExecuteToken": "execute"},
		Table:   func(t table.Table) table.Table { return faultyTable{t, r.faults} },
	})}
	f.Inject(f.listen)
	r.tb.Cleanup(f.wantNoContent)
	return f
}

func (f *functions) start(c app.Config) { f.rig.check(f.deploy(c)) }

// deploy divides a configuration into the stack's parameters and its settings.
func (f *functions) deploy(c app.Config) error {
	parameters := map[string]string{
		"Self": strings.Join(c.Self, ", "), "OidcIssuer": c.OIDC.Issuer, "OidcAudience": c.OIDC.Audience, "OidcLoginClient": c.OIDC.LoginClient,
		"OtlpEndpoint": f.collector, "ProducerAccounts": f.accounts,
	}
	parameters["MarketRole"] = cmp.Or(f.role, "all")
	if c.Connector != nil {
		route := c.Connector.Route
		parameters["ConnectorUrl"], parameters["ConnectorProxy"] = c.Connector.URL, route.Proxy
		parameters["ConnectorProtocol"] = cmp.Or(c.Connector.Protocol, "http")
		for name, value := range map[string]string{
			"ConnectorProxyPasswordArn": route.ProxyPassword, "ConnectorCaArn": route.CA, "ConnectorClientCertArn": route.ClientCert + route.ClientKey,
		} {
			if value != "" {
				parameters[name], f.Secrets[name] = "arn:aws:secretsmanager:eu-central-1:123456789012:secret:"+name, value
			}
		}
	}
	if c.Mail != nil {
		parameters["MailFrom"] = c.Mail.From
	}
	for name, channel := range c.Notices {
		if channel.Webhook.Value != "" {
			f.Secrets[webhookSecret(name)] = channel.Webhook.Value
		}
	}
	if c.Heartbeat != nil && c.Heartbeat.URL.Value != "" {
		f.Secrets[heartbeatSecret] = c.Heartbeat.URL.Value
	}
	for name, key := range map[string]*app.Secret{"SigningKeyArn": &c.Attestation.Key, "SealingKeyArn": &c.Sealing.Key} {
		if key.Value != "" {
			parameters[name] = keyARN + canon.ID(8, key.Value)
			f.Secrets[parameters[name]], *key = key.Value, app.Secret{}
		}
	}
	for direction, hooks := range map[string]map[string]app.Webhook{"in": c.Webhooks.In, "out": c.Webhooks.Out} {
		for name, hook := range hooks {
			f.Secrets[cloudtest.StackName+"/webhooks/"+direction+"/"+name] = hook.Secret.Value
		}
	}
	for name, server := range c.Servers {
		f.Secrets[cloudtest.StackName+"/mcp/"+name] = server.Token.Value
	}
	c.Models = f.divideModels(c.Models, parameters)
	root := f.rig.tb.TempDir()
	f.rig.check(os.Mkdir(filepath.Join(root, "settings"), 0o700))
	f.rig.check(os.WriteFile(filepath.Join(root, "settings", "default.yaml"), []byte(settingsOf(c)), 0o600))
	return f.Deploy(parameters, root)
}

const keyARN = "arn:aws:kms:eu-central-1:123456789012:key/"

func webhookSecret(channel string) string { return cloudtest.StackName + "/notices/" + channel }

// settingsOf leaves out what a stack has parameters for.
func settingsOf(c app.Config) string {
	c.Self, c.OIDC, c.Connector, c.Mail = nil, app.OIDC{}, nil, nil
	text, err := yaml.MarshalWithOptions(c, yaml.OmitZero())
	if err != nil {
		panic(err)
	}
	return string(text)
}

// settle lets the clock run on to the full minute if a task that is due waits for its timer.
func (f *functions) settle() {
	for !f.rig.faults.dead.Load() {
		if f.Step() {
			continue
		}
		late := f.Lateness()
		if late == 0 {
			return
		}
		f.rig.elapsed.Add(int64(late))
	}
}

func (f *functions) stop() {}

func (f *functions) table() table.Table { return f.Bypass() }

func (f *functions) outside() string {
	all := []string{f.Logs(), f.Failures(), f.Objects()}
	for text := range f.said.Range {
		all = append(all, text.(string))
	}
	return strings.Join(all, "")
}

// listen keeps all that workflows, timers, the bus and other functions are given.
func (f *functions) listen(call cloudtest.Call, perform func(any) (any, error)) (any, error) {
	switch in := call.Input.(type) {
	case *sfn.StartExecutionInput, *sfn.SendTaskSuccessInput, *scheduler.CreateScheduleInput, *eventbridge.PutEventsInput:
		text, _ := json.Marshal(in)
		f.said.Store(string(text), true)
	case *lambda.InvokeInput:
		f.said.Store(string(in.Payload), true)
	}
	return perform(call.Input)
}

func (f *functions) forgetRegister() { f.LoseObjects("register/") }

func (f *functions) Workflow(proposal string) string { return f.Workflows()[proposal] }

func (f *functions) Failures() (text string) {
	for _, m := range f.Cloud.Failures() {
		text += fmt.Sprintf("%s: %s: %s\n", m.Function, m.Reason, m.Payload)
	}
	return text
}

// content finds an MP-ID, a MaLo, a mail address or a piece of EDIFACT.
var content = regexp.MustCompile(`\b(9\d{12}|\d{11})\b|\w@\w+\.|[A-Z]{3}\+`)

// itemKey finds an item's key or a subject in an error. Each is an id, and holds no personal data.
var itemKey = regexp.MustCompile(`\w+[#/][\w/:]+`)

// wantNoContent holds the logs and our own events of every scenario to ids.
func (f *functions) wantNoContent() {
	lines := strings.Split(f.Logs(), "\n")
	for _, e := range f.Published() {
		if e.Source == event.Source {
			lines = append(lines, string(e.Detail))
		}
	}
	for _, line := range lines {
		if content.MatchString(itemKey.ReplaceAllString(line, "")) {
			f.rig.tb.Errorf("content has left the table: %s", line)
		}
	}
}
