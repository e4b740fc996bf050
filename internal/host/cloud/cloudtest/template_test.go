package cloudtest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/host/cloud/cloudtest"
)

const (
	boundary = "arn:aws:iam::123456789012:policy/boundary"
	key      = "arn:aws:kms:eu-central-1:123456789012:key/1234"
	topic    = "arn:aws:sns:eu-central-1:123456789012:on-call"
)

// stack takes parameters as Name=value.
func stack(t *testing.T, parameters ...string) *cloudtest.Stack {
	t.Helper()
	values := map[string]string{}
	for _, p := range parameters {
		name, value, _ := strings.Cut(p, "=")
		values[name] = value
	}
	s, err := cloudtest.NewStack(values)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestEveryRoleHasTheBoundary(t *testing.T) {
	with, without := stack(t, "Sandbox=true", "PermissionsBoundaryArn="+boundary), stack(t, "Sandbox=true")
	for _, id := range with.All("AWS::IAM::Role") {
		equal(t, id, with.Property(id, "PermissionsBoundary"), boundary)
		equal(t, id, without.Property(id, "PermissionsBoundary"), nil)
	}
	for _, id := range slices.Concat(with.All("AWS::Serverless::Function"), with.All("AWS::Serverless::StateMachine")) {
		if with.Property(id, "Role") == nil {
			t.Errorf("SAM would make a role for %s, without the boundary", id)
		}
	}
}

func TestTheManualsBoundaryIsWhatTheRolesNeed(t *testing.T) {
	text, err := os.ReadFile("../../../../docs/examples/boundary.json")
	if err != nil {
		t.Fatal(err)
	}
	var example struct{ Statement []struct{ Action []string } }
	if err := json.Unmarshal(text, &example); err != nil {
		t.Fatal(err)
	}
	s := stack(t, "Sandbox=true", "MailFrom=mako@example.com", "PlanningModel=eu.large", "KmsKeyArn="+key, "SubnetIds=subnet-1", "SecurityGroupIds=sg-1",
		"SigningKeyArn="+key, "SealingKeyArn="+key)
	var needed []string
	for _, id := range s.All("AWS::IAM::Role") {
		role, err := s.Role(id)
		if err != nil {
			t.Fatal(err)
		}
		needed = append(needed, role.Actions()...)
	}
	slices.Sort(needed)
	equal(t, "the actions in boundary.json", example.Statement[0].Action, slices.Compact(needed))
}

// keyProperty is where each type of store takes its key.
var keyProperty = map[string]string{
	"AWS::DynamoDB::Table": "SSESpecification", "AWS::S3::Bucket": "BucketEncryption", "AWS::SecretsManager::Secret": "KmsKeyId",
	"AWS::SQS::Queue": "KmsMasterKeyId", "AWS::Logs::LogGroup": "KmsKeyId", "AWS::Events::EventBus": "KmsKeyIdentifier",
}

// keyless are the types that hold no content. docs/company-account.md says what they do hold.
var keyless = regexp.MustCompile(`^AWS::(IAM|ApiGatewayV2|CloudWatch|CloudFormation|Cognito|Lambda|Scheduler|Serverless|StepFunctions)::|(Policy|::Rule|::Subscription)$`)

func TestEveryStoreHasTheKey(t *testing.T) {
	with, without := stack(t, "Sandbox=true", "KmsKeyArn="+key), stack(t, "Sandbox=true")
	for id, kind := range with.Resources() {
		switch property, isStore := keyProperty[kind]; {
		case id == "KeyFailures", id == "AlarmTopic":
			equal(t, "the key of "+id+", which is for when the key fails", with.Property(id, "KmsMasterKeyId"), nil)
		case isStore:
			if !strings.Contains(fmt.Sprint(with.Property(id, property)), key) || without.Property(id, property) != nil {
				t.Errorf("%s must have the key as %s, and only if there is one", id, property)
			}
		case !keyless.MatchString(kind):
			t.Errorf("say here whether an %s holds content", kind)
		}
	}
}

func TestEveryRoleUsesTheKeyThroughServicesOnly(t *testing.T) {
	s := stack(t, "Sandbox=true", "KmsKeyArn="+key)
	for _, id := range s.All("AWS::IAM::Role") {
		role, err := s.Role(id)
		if err != nil {
			t.Fatal(err)
		}
		for _, action := range []string{"kms:Decrypt", "kms:GenerateDataKey"} {
			may := func(condition, value string) bool {
				return role.Allows(cloudtest.Request{Action: action, Resource: key, Context: map[string]string{condition: value}})
			}
			for _, service := range []string{"dynamodb", "logs", "s3", "secretsmanager", "sqs"} {
				// A workflow only invokes functions.
				equal(t, id+" "+action+" by "+service, may("kms:ViaService", service+".eu-central-1.amazonaws.com"), id != "WorkflowRole")
			}
			equal(t, id+" "+action+" directly", may("kms:ViaService", ""), false)
			equal(t, id+" "+action+" for the bus", may("kms:EncryptionContext:aws:events:event-bus:arn", s.Ref("Bus.Arn")),
				strings.Contains(fmt.Sprint(s.Property(id, "Policies")), "events:PutEvents"))
		}
	}
}

func TestOnlyTheConnectorsCallersJoinTheSubnets(t *testing.T) {
	s := stack(t, "SubnetIds=subnet-1,subnet-2", "SecurityGroupIds=sg-1")
	for name, f := range s.Functions {
		id := strings.ToUpper(name[:1]) + name[1:]
		var want any
		calls := f.Role.Allows(cloudtest.Request{Action: "secretsmanager:GetSecretValue", Resource: s.Ref("PreviewToken")})
		if calls {
			want = map[string]any{"SubnetIds": []string{"subnet-1", "subnet-2"}, "SecurityGroupIds": []string{"sg-1"}}
		}
		equal(t, name, s.Property(id+"Function", "VpcConfig"), want)
		equal(t, name+" may make an interface", strings.Contains(fmt.Sprint(s.Property(id+"Role", "Policies")), "ec2:CreateNetworkInterface"), calls)
		equal(t, name+" by default", stack(t).Property(id+"Function", "VpcConfig"), nil)
	}
}

func TestDomainIsWherePeopleSignIn(t *testing.T) {
	s := stack(t, "DomainName=mako.example.com", "DomainCertificateArn=certificate")
	equal(t, "the URL", s.Functions["api"].Variables["KLAERFALL_URL"], "https://mako.example.com")
	equal(t, "callbacks", s.Property("LoginClient", "CallbackURLs"), []any{"http://localhost:8471/callback", "https://mako.example.com/inbox/callback"})
	equal(t, "logout", s.Property("LoginClient", "LogoutURLs"), []any{"https://mako.example.com/inbox/signed-out"})
	equal(t, "mappings", []int{s.Count("AWS::ApiGatewayV2::ApiMapping"), stack(t).Count("AWS::ApiGatewayV2::ApiMapping")}, []int{1, 0})
}

func TestOnlyNamedAccountsGetOntoTheBus(t *testing.T) {
	equal(t, "policies by default", stack(t).Count("AWS::Events::EventBusPolicy"), 0)
	statement := stack(t, "ProducerAccounts=111122223333,444455556666").Property("BusPolicy", "Statement").(map[string]any)
	equal(t, "who", statement["Principal"], map[string]any{"AWS": []string{"111122223333", "444455556666"}})
	equal(t, "what", statement["Action"], "events:PutEvents")
}

func TestEachProducerCanHaveAClient(t *testing.T) {
	s := stack(t, "ProducerClientIds=erp,gateway")
	equal(t, "clients", s.Functions["api"].Variables["KLAERFALL_PRODUCER_CLIENT"], s.Ref("ProducerClient")+",erp,gateway")
}

func TestEnvironmentFitsLambdaWithTheLongestParameters(t *testing.T) {
	parameters := []string{
		"Self=" + strings.Repeat("9900000000011,", 10), "ProducerAccounts=" + strings.Repeat("111122223333,", 20),
		"ProducerClientIds=" + strings.Repeat("x", 270), "DomainName=" + strings.Repeat("x", 253), "DomainCertificateArn=certificate",
		"PlanningModel=" + strings.Repeat("x", 80), "ReadingModel=" + strings.Repeat("x", 80),
	}
	for _, name := range []string{"ConnectorProxy", "ConnectorProxyPasswordArn", "ConnectorCaArn", "ConnectorClientCertArn"} {
		parameters = append(parameters, name+"="+strings.Repeat("x", 160))
	}
	// The names here are shorter than CloudFormation's, and some parameters have no limit.
	const headroom = 900
	for name, f := range stack(t, parameters...).Functions {
		size := 0
		for variable, value := range f.Variables {
			size += len(variable) + len(value) + len(`"":"",`)
		}
		if size+headroom > 4096 {
			t.Errorf("the environment of %s has %d bytes", name, size)
		}
	}
}

func TestEveryAlarmHasATopicAndARunbookEntry(t *testing.T) {
	text, err := os.ReadFile("../../../../docs/runbook.md")
	if err != nil {
		t.Fatal(err)
	}
	entries := map[string]string{}
	for section := range strings.SplitSeq(string(text), "\n## ") {
		if heading, body, _ := strings.Cut(section, "\n"); strings.HasSuffix(heading, "Alarm") {
			entries[heading] = body
		}
	}
	own, given := stack(t, "KmsKeyArn="+key), stack(t, "KmsKeyArn="+key, "ExistingAlarmTopicArn="+topic)
	equal(t, "topics beside the given one", given.Count("AWS::SNS::Topic"), 0)
	equal(t, "entries", len(entries), own.Count("AWS::CloudWatch::Alarm"))
	for _, id := range own.All("AWS::CloudWatch::Alarm") {
		equal(t, id, own.Property(id, "AlarmActions"), []any{own.Ref("AlarmTopic")})
		equal(t, id, given.Property(id, "AlarmActions"), []any{topic})
		if link := "docs/runbook.md#" + strings.ToLower(id); !strings.HasSuffix(fmt.Sprint(own.Property(id, "AlarmDescription")), link) {
			t.Errorf("the description of %s must end in %s", id, link)
		}
		for _, part := range []string{"**Meaning.**", "**First look.**", "**Remedy.**", "**Over**"} {
			if !strings.Contains(entries[id], part) {
				t.Errorf("the runbook's entry for %s lacks %s", id, part)
			}
		}
	}
}
