package acceptance

import (
	"flag"
	"log"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/host/cloud/cloudtest"
)

// In every scenario, cloudtest holds each call to its function's role. The two
// checks here are the converse: what a role must not allow, and what it need not.

func fullStack() (*cloudtest.Stack, error) {
	return cloudtest.NewStack(map[string]string{
		"Self": self, "ConnectorUrl": "https://market.example", "MailFrom": "mako@self.example", "PlanningModel": planningModel, "ReadingModel": readingModel,
		"SigningKeyArn": keyARN + "signing", "SealingKeyArn": keyARN + "sealing",
	})
}

func TestReservedRightsBelongToOneFunction(t *testing.T) {
	stack, err := fullStack()
	if err != nil {
		t.Fatal(err)
	}
	item := func(action, key string) cloudtest.Request {
		return cloudtest.Request{Action: "dynamodb:" + action, Resource: stack.Ref("Table.Arn"), Context: map[string]string{cloudtest.LeadingKeys: key}}
	}
	want := func(q cloudtest.Request, functions ...string) {
		t.Helper()
		var allowed []string
		for _, name := range slices.Sorted(maps.Keys(stack.Functions)) {
			if stack.Functions[name].Role.Allows(q) {
				allowed = append(allowed, name)
			}
		}
		if diff := cmp.Diff(functions, allowed); diff != "" {
			t.Errorf("who may %v (-want +got):\n%s", q, diff)
		}
	}

	for key, writer := range map[string]string{"decision#1": "api", "definition#1": "api", "intent#1": "execute", "notice#1": "execute", "erasure#1": "execute"} {
		want(item("PutItem", key), writer)
	}
	for _, key := range []string{"decision#1", "definition#1", "intent#1", "journal#1", "event#1", "case#1"} {
		for _, action := range []string{"DeleteItem", "UpdateItem", "BatchWriteItem", "PartiQLInsert", "PartiQLUpdate", "PartiQLDelete"} {
			want(item(action, key))
		}
	}
	want(cloudtest.Request{Action: "secretsmanager:GetSecretValue", Resource: stack.Ref("ExecuteToken")}, "execute")
	for _, name := range []string{webhookSecret("chat"), heartbeatSecret} {
		want(cloudtest.Request{
			Action: "secretsmanager:GetSecretValue", Resource: "arn:aws:secretsmanager:eu-central-1:123456789012:secret:" + name + "-Ab12Cd",
		}, "execute")
	}
	want(cloudtest.Request{
		Action: "ses:SendEmail", Resource: "arn:aws:ses:eu-central-1:123456789012:identity/self.example",
		Context: map[string]string{"ses:FromAddress": "mako@self.example"},
	}, "execute")
	want(item("PutItem", "log#1"), "api", "execute")
	want(cloudtest.Request{Action: "s3:PutObject", Resource: stack.Ref("BlobBucket.Arn") + "/register/erasures/1"}, "execute")
	want(cloudtest.Request{Action: "s3:DeleteObject", Resource: stack.Ref("BlobBucket.Arn") + "/register/erasures/1"})
	want(cloudtest.Request{Action: "dynamodb:GetItem", Resource: stack.Ref("KeyTable.Arn")}, "api", "deadline", "execute", "wake")
	// Those that read a partner's text cannot start a sending either.
	want(cloudtest.Request{Action: "lambda:InvokeFunction", Resource: stack.Functions["execute"].ARN}, "relay", "sweep")
}

// beyondTheSDK are the actions that Lambda performs for a function, or that only change an error.
var beyondTheSDK = []string{"logs:", "Stream", "dynamodb:GetRecords", "dynamodb:GetShardIterator", "s3:ListBucket"}

// unusedGrants returns the suite's exit status. It can judge only a run of all scenarios.
func unusedGrants() (status int) {
	if flag.Lookup("test.run").Value.String()+flag.Lookup("test.skip").Value.String()+flag.Lookup("test.list").Value.String() != "" {
		return 0
	}
	stack, err := fullStack()
	if err != nil {
		log.Print(err)
		return 1
	}
	for _, f := range stack.Functions {
		for _, grant := range f.Role.Unused() {
			if !slices.ContainsFunc(beyondTheSDK, func(part string) bool { return strings.Contains(grant, part) }) {
				log.Printf("no scenario needs the grant %s; take it out of template.yaml, or add the scenario", grant)
				status = 1
			}
		}
	}
	return status
}
