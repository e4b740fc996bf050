AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Klaerfall turns rejected and unanswered market messages into approved, recorded fixes.

Parameters:
  Self:
    Type: String
    Default: ""
    AllowedPattern: '^([0-9]{13}( *, *[0-9]{13})*)?$'
    ConstraintDescription: must be MP-IDs of 13 digits, separated by commas
    Description: Your own MP-IDs, separated by commas. Leave it empty only with Sandbox.
  Sandbox:
    Type: String
    Default: "false"
    AllowedValues: ["false", "true"]
    Description: Deploy the practice market in place of a market system, and seed a morning of cases.
  Settings:
    Type: String
    Default: ""
    AllowedPattern: '^[a-z0-9-]*$'
    Description: The file in settings/ to use, without .yaml. Empty means default, or sandbox with Sandbox.
  ConnectorUrl:
    Type: String
    Default: ""
    AllowedPattern: '^(https://.+)?$'
    Description: The base URL of your market system's connector. Without one, people do the sending.
  ConnectorProtocol:
    Type: String
    Default: http
    AllowedValues: [http, mcp]
    Description: With mcp, ConnectorUrl is the endpoint of an MCP server.
  MailFrom:
    Type: String
    Default: ""
    AllowedPattern: '^([^@ <>]+@[^@ <>]+)?$'
    ConstraintDescription: must be one bare mail address
    Description: An address that is verified in SES, for mail to partners and notices. Without one, no mail is sent.
  ReplyAddress:
    Type: String
    Default: ""
    AllowedPattern: '^([^@ <>]+@[^@ <>]+)?$'
    ConstraintDescription: must be one bare mail address
    Description: An address at which SES receives partners' replies, usually MailFrom. The output ReplyRuleSet must then be activated.
  PlanningModel:
    Type: String
    Default: ""
    MaxLength: 80
    AllowedPattern: '^([a-z0-9-]+\.[a-z0-9.:-]+)?$'
    ConstraintDescription: must be the id of an inference profile or a model in Bedrock, not an ARN
    Description: The model in Bedrock that explains and plans, such as eu.anthropic.claude-sonnet-5-5. Without one, the stack has no right to it.
  ReadingModel:
    Type: String
    Default: ""
    MaxLength: 80
    AllowedPattern: '^([a-z0-9-]+\.[a-z0-9.:-]+)?$'
    ConstraintDescription: must be the id of an inference profile or a model in Bedrock, not an ARN
    Description: The model in Bedrock that reads what partners write, such as eu.anthropic.claude-haiku-5-5. Without one, the stack has no right to it.
  AlarmEmail:
    Type: String
    Default: ""
    Description: Who is told about alarms.
  OidcIssuer:
    Type: String
    Default: ""
    Description: Your own OpenID Connect issuer. Without one, the stack makes a Cognito user pool.
  OidcAudience:
    Type: String
    Default: ""
    Description: With OidcIssuer, the audience of its tokens.
  OidcRolesClaim:
    Type: String
    Default: roles
    Description: With OidcIssuer, the claim that holds the roles.
  OidcLoginClient:
    Type: String
    Default: ""
    Description: With OidcIssuer, the public client for klaerfall login, if that is not the audience.
  OidcDiscoveryUrl:
    Type: String
    Default: ""
    Description: Where the issuer is reached, if that is not under its own name.
  LogRetentionDays:
    Type: Number
    Default: 90
    AllowedValues: [7, 14, 30, 60, 90, 180, 365, 731, 3653]
    Description: How long logs are kept. They hold ids and no content.
  OtlpEndpoint:
    Type: String
    Default: ""
    AllowedPattern: '^(https://.+)?$'
    Description: The base URL of an OpenTelemetry collector that takes OTLP over HTTP. Without one, there are no traces.
  WakeConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: The most instances of wake, so that a flood of events leaves room for the other functions. It is also reserved. 0 is no cap.
  Architecture:
    Type: String
    Default: arm64
    AllowedValues: [arm64, x86_64]
    Description: For x86_64, also build with KLAERFALL_ARCH=amd64 in the environment.
  MarketRole:
    Type: String
    Default: all
    AllowedPattern: '^(all|bkv(,lf)?|lf|nb(,msb)?|msb)$'
    ConstraintDescription: must be all, bkv, lf, nb, msb, bkv,lf or nb,msb
    Description: The market role whose specialists the functions contain. For any but all, also build with KLAERFALL_ROLE set to it in the environment.
  PermissionsBoundaryArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:[a-z-]+:iam::.+:policy/.+)?$'
    Description: The permissions boundary of every role.
  KmsKeyArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:[a-z-]+:kms:.+:key/.+)?$'
    ConstraintDescription: must be the ARN of a key, not of an alias
    Description: Your own symmetric key for the stack's data. docs/company-account.md has the policy that it needs first.
  SigningKeyArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:[a-z-]+:kms:.+:key/.+)?$'
    ConstraintDescription: must be the ARN of a key, not of an alias
    Description: Your key with the spec ECC_NIST_EDWARDS25519, which vouches for the records. Without one, the stack is not attested.
  SealingKeyArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:[a-z-]+:kms:.+:key/.+)?$'
    ConstraintDescription: must be the ARN of a key, not of an alias
    Description: Your symmetric key that guards the data keys. Without one, the object key does. Once set, it cannot be changed.
  DomainName:
    Type: String
    Default: ""
    MaxLength: 253
    AllowedPattern: '^([a-z0-9-]+(\.[a-z0-9-]+)+)?$'
    ConstraintDescription: must be a host name in lower case, without https://
    Description: Your own name for the inbox and the API. Point it at the output DomainTarget.
  DomainCertificateArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:[a-z-]+:acm:.+)?$'
    Description: With DomainName, its certificate in ACM in the stack's region.
  SubnetIds:
    Type: String
    Default: ""
    AllowedPattern: '^(subnet-[0-9a-f]+(,subnet-[0-9a-f]+)*)?$'
    ConstraintDescription: must be subnet ids, separated by commas without spaces
    Description: Private subnets for the functions that call the connector. They need a way to AWS's services and to the issuer too.
  SecurityGroupIds:
    Type: String
    Default: ""
    AllowedPattern: '^(sg-[0-9a-f]+(,sg-[0-9a-f]+)*)?$'
    ConstraintDescription: must be security group ids, separated by commas without spaces
    Description: With SubnetIds, the security groups of those functions.
  ConnectorProxy:
    Type: String
    Default: ""
    MaxLength: 160
    AllowedPattern: '^(https?://([^:@/]+@)?[^@/]+/?)?$'
    ConstraintDescription: must be a URL such as http://user@proxy.example.com:3128, without a password
    Description: The proxy for calls to the connector, and for no others.
  ConnectorProxyPasswordArn:
    Type: String
    Default: ""
    MaxLength: 160
    AllowedPattern: '^(arn:[a-z-]+:secretsmanager:.+:secret:.+-[A-Za-z0-9]{6})?$'
    ConstraintDescription: must be the whole ARN of a secret, with the six characters at its end
    Description: A secret with the password of the user that ConnectorProxy names.
  ConnectorCaArn:
    Type: String
    Default: ""
    MaxLength: 160
    AllowedPattern: '^(arn:[a-z-]+:secretsmanager:.+:secret:.+-[A-Za-z0-9]{6})?$'
    ConstraintDescription: must be the whole ARN of a secret, with the six characters at its end
    Description: A secret with the authorities, in PEM, that are trusted for the connector in place of the public ones.
  ConnectorClientCertArn:
    Type: String
    Default: ""
    MaxLength: 160
    AllowedPattern: '^(arn:[a-z-]+:secretsmanager:.+:secret:.+-[A-Za-z0-9]{6})?$'
    ConstraintDescription: must be the whole ARN of a secret, with the six characters at its end
    Description: A secret with the certificate that the connector is shown, its chain and its key, all in PEM.
  ProducerAccounts:
    Type: String
    Default: ""
    AllowedPattern: '^([0-9]{12}(,[0-9]{12}){0,19})?$'
    ConstraintDescription: must be at most 20 account ids, separated by commas without spaces
    Description: Other AWS accounts that may publish on the bus. The settings must bind each to its sources, under producers.
  ProducerClientIds:
    Type: String
    Default: ""
    MaxLength: 270
    AllowedPattern: '^([a-z0-9]+(,[a-z0-9]+)*)?$'
    ConstraintDescription: must be at most 10 client ids, separated by commas without spaces
    Description: Further clients for machines that you have made in the stack's user pool, so that each producer has its own.
  ExistingAlarmTopicArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:[a-z-]+:sns:.+)?$'
    Description: Your own topic for the alarms, in the stack's region. Without one, the stack makes a topic.
  ExistingTableStreamArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:.+:table/.+/stream/.+)?$'
    Description: Only to restore. The stream of a restored or retained table, which the stack then uses.
  ExistingKeyTable:
    Type: String
    Default: ""
    Description: Only to restore. The name of a retained or restored table of keys.
  ExistingBlobBucket:
    Type: String
    Default: ""
    Description: Only to restore. The name of a retained blob bucket.
  ExistingObjectKeyArn:
    Type: String
    Default: ""
    Description: Only to restore. The ARN of the retained object key.

Rules:
  SelfIsKnown:
    RuleCondition: !Equals [!Ref Sandbox, "false"]
    Assertions:
      - Assert: !Not [!Equals [!Ref Self, ""]]
        AssertDescription: Set Self to your own MP-IDs, or set Sandbox to true to practise.
  SandboxStandsAlone:
    RuleCondition: !Equals [!Ref Sandbox, "true"]
    Assertions:
      - Assert: !And [!Equals [!Ref ConnectorUrl, ""], !Equals [!Ref MailFrom, ""], !Equals [!Ref Self, ""]]
        AssertDescription: A practice stack has its own MP-ID and must not reach real partners. Leave Self, ConnectorUrl and MailFrom empty.
  IssuerHasAudience:
    RuleCondition: !Not [!Equals [!Ref OidcIssuer, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref OidcAudience, ""]]
        AssertDescription: Set OidcAudience to the audience of your issuer's tokens.
      - Assert: !Equals [!Ref ProducerClientIds, ""]
        AssertDescription: ProducerClientIds is for the stack's user pool. Have your own issuer give its machines the role producer.
  DomainHasCertificate:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref DomainCertificateArn, ""]]
        AssertDescription: Set DomainCertificateArn to a certificate for DomainName.
  SubnetsAndSecurityGroups:
    RuleCondition: !Or [!Equals [!Ref SubnetIds, ""], !Equals [!Ref SecurityGroupIds, ""]]
    Assertions:
      - Assert: !And [!Equals [!Ref SubnetIds, ""], !Equals [!Ref SecurityGroupIds, ""]]
        AssertDescription: Set both SubnetIds and SecurityGroupIds, or neither.
  RouteHasConnector:
    RuleCondition: !Equals [!Ref ConnectorUrl, ""]
    Assertions:
      - Assert: !And [!Equals [!Ref ConnectorProxy, ""], !Equals [!Ref ConnectorProxyPasswordArn, ""], !Equals [!Ref ConnectorCaArn, ""], !Equals [!Ref ConnectorClientCertArn, ""]]
        AssertDescription: The proxy and the certificates are for the connector alone. Set ConnectorUrl, or leave them empty.

Conditions:
  WithSandbox: !Equals [!Ref Sandbox, "true"]
  WithCognito: !Equals [!Ref OidcIssuer, ""]
  WithMail: !Not [!Equals [!Ref MailFrom, ""]]
  WithReplies: !Not [!Equals [!Ref ReplyAddress, ""]]
  WithPlanningModel: !Not [!Equals [!Ref PlanningModel, ""]]
  WithReadingModel: !Not [!Equals [!Ref ReadingModel, ""]]
  WithAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  WithSettings: !Not [!Equals [!Ref Settings, ""]]
  WithWakeCap: !Not [!Equals [!Ref WakeConcurrency, "0"]]
  WithBoundary: !Not [!Equals [!Ref PermissionsBoundaryArn, ""]]
  WithKey: !Not [!Equals [!Ref KmsKeyArn, ""]]
  WithSigningKey: !Not [!Equals [!Ref SigningKeyArn, ""]]
  WithSealingKey: !Not [!Equals [!Ref SealingKeyArn, ""]]
  WithDomain: !And [!Not [!Equals [!Ref DomainName, ""]], !Not [!Equals [!Ref DomainCertificateArn, ""]]]
  WithVpc: !And [!Not [!Equals [!Ref SubnetIds, ""]], !Not [!Equals [!Ref SecurityGroupIds, ""]]]
  WithProxyPassword: !Not [!Equals [!Ref ConnectorProxyPasswordArn, ""]]
  WithCa: !Not [!Equals [!Ref ConnectorCaArn, ""]]
  WithClientCert: !Not [!Equals [!Ref ConnectorClientCertArn, ""]]
  WithProducerAccounts: !Not [!Equals [!Ref ProducerAccounts, ""]]
  WithProducerClients: !Not [!Equals [!Ref ProducerClientIds, ""]]
  NewAlarmTopic: !Equals [!Ref ExistingAlarmTopicArn, ""]
  NewTable: !Equals [!Ref ExistingTableStreamArn, ""]
  NewKeyTable: !Equals [!Ref ExistingKeyTable, ""]
  NewBlobBucket: !Equals [!Ref ExistingBlobBucket, ""]
  NewObjectKey: !Equals [!Ref ExistingObjectKeyArn, ""]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    CodeUri: .
    Architectures: [!Ref Architecture]
    MemorySize: 256
    LoggingConfig:
      LogGroup: !Ref Logs
      LogFormat: JSON
      SystemLogLevel: WARN
    Environment:
      # Names and ARNs only. A function's role decides which of them it can use.
      # The anchors say once whether the stack uses its own data or restored data; sam expands them.
      Variables:
        GOGC: "200" # the SDKs' tables would otherwise bring on a collection during a start
        KLAERFALL_STACK: !Ref AWS::StackName
        KLAERFALL_ACCOUNT: !Ref AWS::AccountId
        KLAERFALL_TABLE: &table !If [NewTable, !Ref Table, !Select [1, !Split [/, !Ref ExistingTableStreamArn]]]
        KLAERFALL_KEYS: &keyTable !If [NewKeyTable, !Ref KeyTable, !Ref ExistingKeyTable]
        KLAERFALL_SIGNING_KEY: !Ref SigningKeyArn
        KLAERFALL_SEALING_KEY: !Ref SealingKeyArn
        KLAERFALL_BLOBS: &blobBucket !If [NewBlobBucket, !Ref BlobBucket, !Ref ExistingBlobBucket]
        KLAERFALL_OBJECT_KEY: &objectKey !If [NewObjectKey, !Ref ObjectKey, !Ref ExistingObjectKeyArn]
        KLAERFALL_PREVIEW_TOKEN: !Ref PreviewToken
        KLAERFALL_EXECUTE_TOKEN: !Ref ExecuteToken
        KLAERFALL_URL: &url !If [WithDomain, !Sub "https://${DomainName}", !GetAtt HttpApi.ApiEndpoint]
        KLAERFALL_SELF: !If [WithSandbox, "9900000000011", !Ref Self]
        KLAERFALL_SETTINGS: !If [WithSettings, !Ref Settings, !If [WithSandbox, sandbox, default]]
        KLAERFALL_CONNECTOR: !If [WithSandbox, !GetAtt SandboxApi.ApiEndpoint, !Ref ConnectorUrl]
        KLAERFALL_PROTOCOL: !If [WithSandbox, http, !Ref ConnectorProtocol]
        KLAERFALL_PROXY: !Ref ConnectorProxy
        KLAERFALL_PROXY_PASSWORD: !Ref ConnectorProxyPasswordArn
        KLAERFALL_CA: !Ref ConnectorCaArn
        KLAERFALL_CLIENT_CERT: !Ref ConnectorClientCertArn
        KLAERFALL_PRODUCER_ACCOUNTS: !Ref ProducerAccounts
        KLAERFALL_MAIL_FROM: !Ref MailFrom
        KLAERFALL_OTLP: !Ref OtlpEndpoint
        KLAERFALL_ISSUER: !If [WithCognito, !Sub "https://cognito-idp.${AWS::Region}.${AWS::URLSuffix}/${UserPool}", !Ref OidcIssuer]
        KLAERFALL_AUDIENCE: !If [WithCognito, !Ref LoginClient, !Ref OidcAudience]
        KLAERFALL_ROLES_CLAIM: !If [WithCognito, "cognito:groups", !Ref OidcRolesClaim]
        KLAERFALL_DISCOVERY_URL: !Ref OidcDiscoveryUrl
        KLAERFALL_LOGIN_CLIENT: !Ref OidcLoginClient
        KLAERFALL_PRODUCER_CLIENT: !If [WithCognito, !If [WithProducerClients, !Sub "${ProducerClient},${ProducerClientIds}", !Ref ProducerClient], ""]

Resources:

  # Data. It outlives the stack, unless the stack's first deployment fails.

  Table:
    Type: AWS::DynamoDB::Table
    Condition: NewTable
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: &tableKey !If [WithKey, {SSEEnabled: true, SSEType: KMS, KMSMasterKeyId: !Ref KmsKeyArn}, !Ref AWS::NoValue]
      StreamSpecification: {StreamViewType: NEW_IMAGE}
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: p1, AttributeType: S}
        - {AttributeName: s1, AttributeType: S}
        - {AttributeName: p2, AttributeType: S}
        - {AttributeName: s2, AttributeType: S}
        - {AttributeName: p3, AttributeType: S}
        - {AttributeName: s3, AttributeType: S}
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      GlobalSecondaryIndexes:
        - IndexName: index1
          KeySchema: [{AttributeName: p1, KeyType: HASH}, {AttributeName: s1, KeyType: RANGE}]
          Projection: {ProjectionType: ALL}
        - IndexName: index2
          KeySchema: [{AttributeName: p2, KeyType: HASH}, {AttributeName: s2, KeyType: RANGE}]
          Projection: {ProjectionType: ALL}
        - IndexName: index3
          KeySchema: [{AttributeName: p3, KeyType: HASH}, {AttributeName: s3, KeyType: RANGE}]
          Projection: {ProjectionType: ALL}

  # The data keys are apart, so that restoring the table brings no erased content back, and with no stream.
  KeyTable:
    Type: AWS::DynamoDB::Table
    Condition: NewKeyTable
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: 7}
      SSESpecification: *tableKey
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]

  BlobBucket:
    Type: AWS::S3::Bucket
    Condition: NewBlobBucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption: &bucketKey !If
        - WithKey
        - ServerSideEncryptionConfiguration:
            - {BucketKeyEnabled: true, ServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}}
        - !Ref AWS::NoValue
      PublicAccessBlockConfiguration: {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          - Id: as-long-as-the-table-can-be-restored
            Status: Enabled
            NoncurrentVersionExpiration: {NoncurrentDays: 35}

  BlobBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Condition: NewBlobBucket
    Properties:
      Bucket: !Ref BlobBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt BlobBucket.Arn, !Sub "${BlobBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  ObjectKey:
    Type: AWS::SecretsManager::Secret
    Condition: NewObjectKey
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: Keys the hashes of market locations in the table and, without SealingKeyArn, guards the data keys. It must never be rotated or lost.
      KmsKeyId: &key !If [WithKey, !Ref KmsKeyArn, !Ref AWS::NoValue]
      GenerateSecretString: {PasswordLength: 52, ExcludePunctuation: true}

  # Credentials for the market system's connector.

  PreviewToken:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The bearer token with which Klaerfall asks the connector for a preview.
      KmsKeyId: *key
      GenerateSecretString: {PasswordLength: 52, ExcludePunctuation: true}

  ExecuteToken:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The bearer token with which Klaerfall has the connector send. Only execute reads it.
      KmsKeyId: *key
      GenerateSecretString: {PasswordLength: 52, ExcludePunctuation: true}

  # Ways in: the bus, the bucket and the HTTP API.

  Bus:
    Type: AWS::Events::EventBus
    Properties:
      Name: !Ref AWS::StackName
      KmsKeyIdentifier: *key
      DeadLetterConfig: !If [WithKey, {Arn: !GetAtt KeyFailures.Arn}, !Ref AWS::NoValue]

  # Wake holds each of these accounts to its sources. Our own source never gets there, so it is barred here.
  BusPolicy:
    Type: AWS::Events::EventBusPolicy
    Condition: WithProducerAccounts
    Properties:
      EventBusName: !Ref Bus
      StatementId: producers
      Statement:
        Effect: Allow
        Principal: {AWS: !Split [",", !Ref ProducerAccounts]}
        Action: events:PutEvents
        Resource: !GetAtt Bus.Arn
        Condition:
          ForAllValues:StringNotEquals: {events:source: klaerfall}
          "Null": {events:source: "false"}

  ProducerPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Attach this to a role that publishes events or drops files for Klaerfall.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: events:PutEvents
            Resource: !GetAtt Bus.Arn
            Condition: {ForAllValues:StringNotEquals: {events:source: klaerfall}}
          - Effect: Allow
            Action: [s3:PutObject, s3:AbortMultipartUpload]
            Resource: !Sub ${DropBucket.Arn}/*
          - !If
            - WithKey
            - Effect: Allow
              Action: [kms:Decrypt, kms:GenerateDataKey]
              Resource: !Ref KmsKeyArn
              Condition: {StringEquals: {kms:ViaService: !Sub "s3.${AWS::Region}.amazonaws.com"}}
            - !Ref AWS::NoValue
          - &useBusKey !If
            - WithKey
            - Effect: Allow
              Action: [kms:Decrypt, kms:GenerateDataKey]
              Resource: !Ref KmsKeyArn
              Condition: {StringEquals: {"kms:EncryptionContext:aws:events:event-bus:arn": !GetAtt Bus.Arn}}
            - !Ref AWS::NoValue

  BusRule:
    Type: AWS::Events::Rule
    DependsOn: DeliveryFailuresPolicy
    Properties:
      Name: events
      Description: Every event but our own goes to wake.
      EventBusName: !Ref Bus
      EventPattern:
        source: [{anything-but: klaerfall}]
      Targets:
        - {Id: wake, Arn: !GetAtt WakeFunction.Arn, DeadLetterConfig: {Arn: !GetAtt DeliveryFailures.Arn}}

  BusPermission:
    Type: AWS::Lambda::Permission
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref WakeFunction
      Principal: events.amazonaws.com
      SourceArn: !GetAtt BusRule.Arn

  DropBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption: *bucketKey
      PublicAccessBlockConfiguration: {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      # With versions, a second file under the same name cannot hide the first.
      VersioningConfiguration: {Status: Enabled}
      NotificationConfiguration:
        EventBridgeConfiguration: {EventBridgeEnabled: true}
      LifecycleConfiguration:
        Rules:
          - Id: longer-than-the-failure-queues
            Status: Enabled
            ExpirationInDays: 30
            NoncurrentVersionExpiration: {NoncurrentDays: 15}
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 1}

  DropBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref DropBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt DropBucket.Arn, !Sub "${DropBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}
          - !If
            - WithReplies
            - Effect: Allow
              Principal: {Service: ses.amazonaws.com}
              Action: s3:PutObject
              Resource: !Sub ${DropBucket.Arn}/mail/*
              Condition:
                StringEquals:
                  aws:SourceAccount: !Ref AWS::AccountId
                  aws:SourceArn: !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:receipt-rule-set/${AWS::StackName}:receipt-rule/replies
            - !Ref AWS::NoValue

  ReplyRuleSet:
    Type: AWS::SES::ReceiptRuleSet
    Condition: WithReplies
    Properties:
      RuleSetName: !Ref AWS::StackName

  ReplyRule:
    Type: AWS::SES::ReceiptRule
    Condition: WithReplies
    DependsOn: DropBucketPolicy
    Properties:
      RuleSetName: !Ref ReplyRuleSet
      Rule:
        Name: replies
        Enabled: true
        ScanEnabled: true
        Recipients: [!Ref ReplyAddress]
        Actions:
          - S3Action: {BucketName: !Ref DropBucket, ObjectKeyPrefix: mail/}

  DropRule:
    Type: AWS::Events::Rule
    DependsOn: DeliveryFailuresPolicy
    Properties:
      Name: !Sub ${AWS::StackName}-files
      Description: Every file in the drop bucket goes to wake.
      EventPattern:
        source: [aws.s3]
        detail-type: [Object Created]
        detail: {bucket: {name: [!Ref DropBucket]}}
      Targets:
        - {Id: wake, Arn: !GetAtt WakeFunction.Arn, DeadLetterConfig: {Arn: !GetAtt DeliveryFailures.Arn}}

  DropPermission:
    Type: AWS::Lambda::Permission
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref WakeFunction
      Principal: events.amazonaws.com
      SourceArn: !GetAtt DropRule.Arn

  HttpApi:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Ref AWS::StackName
      ProtocolType: HTTP

  HttpIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref HttpApi
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt ApiFunction.Arn
      PayloadFormatVersion: "2.0"

  # The function verifies tokens itself, since the gateway's authorizer flattens a list of roles.
  HttpRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: $default
      Target: !Sub integrations/${HttpIntegration}

  # Each route has a throttle of its own, so a flood of deliveries leaves room for decisions.
  HttpEventsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: POST /v1/events
      Target: !Sub integrations/${HttpIntegration}

  HttpEdifactRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref HttpApi
      RouteKey: POST /v1/edifact
      Target: !Sub integrations/${HttpIntegration}

  HttpStage:
    Type: AWS::ApiGatewayV2::Stage
    DependsOn: [HttpEventsRoute, HttpEdifactRoute]
    Properties:
      ApiId: !Ref HttpApi
      StageName: $default
      AutoDeploy: true
      DefaultRouteSettings: {ThrottlingRateLimit: 200, ThrottlingBurstLimit: 400}
      RouteSettings:
        POST /v1/events: {ThrottlingRateLimit: 200, ThrottlingBurstLimit: 400}
        POST /v1/edifact: {ThrottlingRateLimit: 200, ThrottlingBurstLimit: 400}
      AccessLogSettings:
        DestinationArn: !GetAtt Logs.Arn
        Format: '{"request":"$context.requestId","method":"$context.httpMethod","route":"$context.routeKey","status":"$context.status","ms":"$context.responseLatency"}'

  Domain:
    Type: AWS::ApiGatewayV2::DomainName
    Condition: WithDomain
    Properties:
      DomainName: !Ref DomainName
      DomainNameConfigurations: [{CertificateArn: !Ref DomainCertificateArn, EndpointType: REGIONAL, SecurityPolicy: TLS_1_2}]

  DomainMapping:
    Type: AWS::ApiGatewayV2::ApiMapping
    Condition: WithDomain
    Properties: {DomainName: !Ref Domain, ApiId: !Ref HttpApi, Stage: !Ref HttpStage}

  HttpPermission:
    Type: AWS::Lambda::Permission
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref ApiFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${HttpApi}/*

  # Sign-in. A group's name is a role.

  UserPool:
    Type: AWS::Cognito::UserPool
    Condition: WithCognito
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      UserPoolName: !Ref AWS::StackName
      AdminCreateUserConfig: {AllowAdminCreateUserOnly: true}
      UsernameAttributes: [email]
      UsernameConfiguration: {CaseSensitive: false}
      MfaConfiguration: "ON"
      EnabledMfas: [SOFTWARE_TOKEN_MFA]
      AccountRecoverySetting:
        RecoveryMechanisms: [{Name: verified_email, Priority: 1}]
      Policies:
        PasswordPolicy: {MinimumLength: 14, TemporaryPasswordValidityDays: 7}

  UserPoolDomain:
    Type: AWS::Cognito::UserPoolDomain
    Condition: WithCognito
    Properties:
      UserPoolId: !Ref UserPool
      Domain: !Join ["-", [klaerfall, !Select [2, !Split [/, !Ref AWS::StackId]]]]

  Operators:
    Type: AWS::Cognito::UserPoolGroup
    Condition: WithCognito
    Properties: {UserPoolId: !Ref UserPool, GroupName: operator}

  Admins:
    Type: AWS::Cognito::UserPoolGroup
    Condition: WithCognito
    Properties: {UserPoolId: !Ref UserPool, GroupName: admin}

  Auditors:
    Type: AWS::Cognito::UserPoolGroup
    Condition: WithCognito
    Properties: {UserPoolId: !Ref UserPool, GroupName: auditor}

  Deputies:
    Type: AWS::Cognito::UserPoolGroup
    Condition: WithCognito
    Properties: {UserPoolId: !Ref UserPool, GroupName: deputy}

  OutsideAgents:
    Type: AWS::Cognito::UserPoolGroup
    Condition: WithCognito
    Properties: {UserPoolId: !Ref UserPool, GroupName: outside-agent}

  LoginClient:
    Type: AWS::Cognito::UserPoolClient
    Condition: WithCognito
    Properties:
      UserPoolId: !Ref UserPool
      ClientName: login
      GenerateSecret: false
      SupportedIdentityProviders: [COGNITO]
      ExplicitAuthFlows: [ALLOW_REFRESH_TOKEN_AUTH]
      AllowedOAuthFlowsUserPoolClient: true
      AllowedOAuthFlows: [code]
      AllowedOAuthScopes: [openid, email, profile]
      CallbackURLs: ["http://localhost:8471/callback", !Sub ["${Url}/inbox/callback", {Url: *url}]]
      LogoutURLs: [!Sub ["${Url}/inbox/signed-out", {Url: *url}]]
      PreventUserExistenceErrors: ENABLED
      IdTokenValidity: 15
      AccessTokenValidity: 15
      RefreshTokenValidity: 10
      TokenValidityUnits: {IdToken: minutes, AccessToken: minutes, RefreshToken: hours}

  ResourceServer:
    Type: AWS::Cognito::UserPoolResourceServer
    Condition: WithCognito
    Properties:
      UserPoolId: !Ref UserPool
      Identifier: klaerfall
      Name: klaerfall
      Scopes: [{ScopeName: publish, ScopeDescription: Publish events and files}]

  ProducerClient:
    Type: AWS::Cognito::UserPoolClient
    Condition: WithCognito
    DependsOn: ResourceServer
    Properties:
      UserPoolId: !Ref UserPool
      ClientName: producer
      GenerateSecret: true
      ExplicitAuthFlows: [ALLOW_REFRESH_TOKEN_AUTH]
      AllowedOAuthFlowsUserPoolClient: true
      AllowedOAuthFlows: [client_credentials]
      AllowedOAuthScopes: [klaerfall/publish]

  # Functions. Each role names the partition keys that its function may write:
  # decision# and definition# are api's alone, and intent#, notice# and erasure# are execute's.

  ApiFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Serves the inbox and the HTTP API, where people decide.
      Role: !GetAtt ApiRole.Arn
      VpcConfig: &vpc !If [WithVpc, {SubnetIds: !Split [",", !Ref SubnetIds], SecurityGroupIds: !Split [",", !Ref SecurityGroupIds]}, !Ref AWS::NoValue]
      MemorySize: 512
      Timeout: 29
      # Each function that runs the core knows the models by name. Only wake's role can call them.
      Environment: &models
        Variables:
          KLAERFALL_PLANNING_MODEL: !Ref PlanningModel
          KLAERFALL_READING_MODEL: !Ref ReadingModel
      # The version is only there to tell Prepare that something has changed.
      AutoPublishAlias: prepared
      AutoPublishAliasAllProperties: true

  # Checks the settings against the stored data, records them and sets the cron
  # timers. If that fails, the deployment rolls back before any other function changes.
  Prepare:
    Type: AWS::CloudFormation::CustomResource
    Properties:
      ServiceToken: !GetAtt ApiFunction.Arn
      ServiceTimeout: 180
      Version: !Ref ApiFunction.Version
      Table: *table
      MarketRole: !Ref MarketRole
      # A version does not change with the parameters, so here are all that the core is given.
      Parameters:
        - [!Ref Self, !Ref Sandbox, !Ref Settings, !Ref ConnectorUrl, !Ref MailFrom, !Ref OtlpEndpoint, !Ref Architecture, !Ref ConnectorProtocol]
        - [!Ref OidcIssuer, !Ref OidcAudience, !Ref OidcRolesClaim, !Ref OidcLoginClient, !Ref OidcDiscoveryUrl]
        - [!Ref ConnectorProxy, !Ref ConnectorProxyPasswordArn, !Ref ConnectorCaArn, !Ref ConnectorClientCertArn]
        - [!Ref DomainName, !Ref ProducerAccounts, !Ref ProducerClientIds, !Ref SubnetIds, !Ref SecurityGroupIds]
        - [!Ref PlanningModel, !Ref ReadingModel, *blobBucket, *objectKey, *keyTable, !Ref SigningKeyArn, !Ref SealingKeyArn]

  ApiRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: &boundary !If [WithBoundary, !Ref PermissionsBoundaryArn, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      Policies:
        - PolicyName: api
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt Logs.Arn}
              # The key is of use only through a service, so a role's other statements decide what it can read.
              - &useKey !If
                - WithKey
                - Effect: Allow
                  Action: [kms:Decrypt, kms:GenerateDataKey]
                  Resource: !Ref KmsKeyArn
                  Condition:
                    StringEquals:
                      kms:ViaService:
                        - !Sub dynamodb.${AWS::Region}.amazonaws.com
                        - !Sub logs.${AWS::Region}.amazonaws.com
                        - !Sub s3.${AWS::Region}.amazonaws.com
                        - !Sub secretsmanager.${AWS::Region}.amazonaws.com
                        - !Sub sqs.${AWS::Region}.amazonaws.com
                - !Ref AWS::NoValue
              # Lambda needs these to join the subnets. The condition keeps them from the function's own code.
              - &joinVpc !If
                - WithVpc
                - Effect: Allow
                  Action:
                    - ec2:CreateNetworkInterface
                    - ec2:DeleteNetworkInterface
                    - ec2:DescribeNetworkInterfaces
                    - ec2:DescribeSubnets
                    - ec2:AssignPrivateIpAddresses
                    - ec2:UnassignPrivateIpAddresses
                  Resource: "*"
                  Condition: {"Null": {lambda:SourceFunctionArn: "true"}}
                - !Ref AWS::NoValue
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:ConditionCheckItem]
                Resource:
                  - &tableArn !Sub ["arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${Name}", {Name: *table}]
                  - &indexes !Sub ["arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${Name}/index/*", {Name: *table}]
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["decision#*", "definition#*", "agent#*", "case#*", "counsel#*", "event#*", "facts#*", "heartbeat#*", "journal#*", "log#*", "memory#*", "outbox#*", "run#*", "standing#*", "talk#*", "tally#*", "tie#*", "trust#*", "unknown#*", "webhook#*", "workload#*"]
              - &useDataKeys
                Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:PutItem]
                Resource: !Sub ["arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${Name}", {Name: *keyTable}]
              - &sign !If [WithSigningKey, {Effect: Allow, Action: kms:Sign, Resource: !Ref SigningKeyArn}, !Ref AWS::NoValue]
              - &notarize !If [WithSigningKey, {Effect: Allow, Action: kms:GetPublicKey, Resource: !Ref SigningKeyArn}, !Ref AWS::NoValue]
              - &unseal !If [WithSealingKey, {Effect: Allow, Action: kms:Decrypt, Resource: !Ref SealingKeyArn}, !Ref AWS::NoValue]
              - !If [WithSealingKey, {Effect: Allow, Action: kms:Encrypt, Resource: !Ref SealingKeyArn}, !Ref AWS::NoValue]
              - Effect: Allow
                Action: s3:PutObject
                Resource: &blobs !Sub ["arn:${AWS::Partition}:s3:::${Name}/events/*", {Name: *blobBucket}]
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: !Sub ["arn:${AWS::Partition}:s3:::${Name}/register/checkpoints/*", {Name: *blobBucket}]
              - &listBlobs
                Effect: Allow
                Action: s3:ListBucket
                Resource: !Sub ["arn:${AWS::Partition}:s3:::${Name}", {Name: *blobBucket}]
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/webhooks/in/*
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: &previewSecrets
                  - *objectKey
                  - !Ref PreviewToken
                  - !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/mcp/*
                  - !If [WithProxyPassword, !Ref ConnectorProxyPasswordArn, !Ref AWS::NoValue]
                  - !If [WithCa, !Ref ConnectorCaArn, !Ref AWS::NoValue]
                  - !If [WithClientCert, !Ref ConnectorClientCertArn, !Ref AWS::NoValue]

  WakeFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    DependsOn: Prepare
    Properties:
      Description: Admits events, runs the checks, asks the models and proposes. It can neither approve nor send.
      Role: !GetAtt WakeRole.Arn
      VpcConfig: *vpc
      Environment: *models
      ReservedConcurrentExecutions: !If [WithWakeCap, !Ref WakeConcurrency, !Ref AWS::NoValue]
      MemorySize: 512
      Timeout: 300
      EventInvokeConfig:
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt HandlerFailures.Arn}

  WakeRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: *boundary
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      Policies:
        - PolicyName: wake
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt Logs.Arn}
              - *useKey
              - *joinVpc
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt HandlerFailures.Arn}
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:ConditionCheckItem]
                Resource: [*tableArn, *indexes]
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["agent#*", "answer#*", "budget#*", "case#*", "counsel#*", "event#*", "facts#*", "group#*", "heartbeat#*", "journal#*", "memory#*", "outbox#*", "run#*", "standing#*", "tally#*", "tie#*", "trust#*", "unknown#*", "workload#*"]
              - *useDataKeys
              - *sign
              - *unseal
              - Effect: Allow
                Action: dynamodb:DeleteItem
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["agent#*", "counsel#*", "facts#*", "outbox#*"]
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: *blobs
              - Effect: Allow
                Action: s3:GetObjectVersion
                Resource: !Sub ${DropBucket.Arn}/*
              - Effect: Allow
                Action: [s3:ListBucket, s3:ListBucketVersions]
                Resource: [!GetAtt DropBucket.Arn, !Sub ["arn:${AWS::Partition}:s3:::${Name}", {Name: *blobBucket}]]
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: *previewSecrets
              # The key of each model at another provider, which you store under its name.
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/models/*
              # An id names a profile or a model. A profile needs its model too, in every Region that it
              # routes to, and the condition allows that by way of this profile alone.
              - !If
                - WithPlanningModel
                - Effect: Allow
                  Action: bedrock:InvokeModel
                  Resource:
                    - &planningProfile !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${PlanningModel}
                    - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}::foundation-model/${PlanningModel}
                    - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:project/default
                - !Ref AWS::NoValue
              - !If
                - WithPlanningModel
                - Effect: Allow
                  Action: bedrock:InvokeModel
                  Resource: !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/*
                  Condition: {StringEquals: {bedrock:InferenceProfileArn: *planningProfile}}
                - !Ref AWS::NoValue
              - !If
                - WithReadingModel
                - Effect: Allow
                  Action: bedrock:InvokeModel
                  Resource:
                    - &readingProfile !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${ReadingModel}
                    - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}::foundation-model/${ReadingModel}
                    - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:project/default
                - !Ref AWS::NoValue
              - !If
                - WithReadingModel
                - Effect: Allow
                  Action: bedrock:InvokeModel
                  Resource: !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/*
                  Condition: {StringEquals: {bedrock:InferenceProfileArn: *readingProfile}}
                - !Ref AWS::NoValue

  DeadlineFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    DependsOn: Prepare
    Properties:
      Description: Does the work of wake for timers, without models, so that they do not queue behind a flood of events.
      Role: !GetAtt DeadlineRole.Arn
      VpcConfig: *vpc
      Environment: *models
      MemorySize: 512
      Timeout: 300
      EventInvokeConfig:
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt HandlerFailures.Arn}

  DeadlineRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: *boundary
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      Policies:
        - PolicyName: deadline
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt Logs.Arn}
              - *useKey
              - *joinVpc
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt HandlerFailures.Arn}
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:ConditionCheckItem]
                Resource: *tableArn
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["agent#*", "case#*", "counsel#*", "facts#*", "heartbeat#*", "journal#*", "outbox#*", "run#*", "standing#*", "tally#*", "tie#*", "trust#*", "workload#*"]
              - *useDataKeys
              - *sign
              - *unseal
              - Effect: Allow
                Action: dynamodb:DeleteItem
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["outbox#*"]
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: *previewSecrets

  ExecuteFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    DependsOn: Prepare
    Properties:
      Description: Checks again, compares with what was approved, and sends. It also sends notices and webhooks, signs the log, and erases.
      Role: !GetAtt ExecuteRole.Arn
      VpcConfig: *vpc
      Environment: *models
      MemorySize: 512
      Timeout: 120
      EventInvokeConfig:
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt HandlerFailures.Arn}

  ExecuteRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: *boundary
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      Policies:
        - PolicyName: execute
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt Logs.Arn}
              - *useKey
              - *joinVpc
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt HandlerFailures.Arn}
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:ConditionCheckItem]
                Resource: [*tableArn, *indexes]
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["intent#*", "notice#*", "erasure#*", "claim#*", "case#*", "facts#*", "heartbeat#*", "journal#*", "log#*", "outbox#*", "standing#*", "tally#*", "trust#*", "workload#*"]
              - *useDataKeys
              - *sign
              - *notarize
              - *unseal
              - *listBlobs
              - {Effect: Allow, Action: s3:DeleteObject, Resource: *blobs}
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: !Sub ["arn:${AWS::Partition}:s3:::${Name}/register/*", {Name: *blobBucket}]
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/webhooks/out/*
              - Effect: Allow
                Action: dynamodb:DeleteItem
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["facts#*", "notice#*", "outbox#*"]
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: *previewSecrets
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref ExecuteToken}
              # The webhook of each channel for notices, which you store under its name.
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/notices/*
              # The URL of the heartbeat, likewise. The service adds a suffix to a secret's name.
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}/heartbeat*
              - !If
                - WithMail
                - Effect: Allow
                  Action: ses:SendEmail
                  Resource:
                    - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/*
                    - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/*
                  Condition: {StringEquals: {ses:FromAddress: !Ref MailFrom}}
                - !Ref AWS::NoValue

  ApprovalFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Keeps a workflow's task token until the decision.
      Role: !GetAtt ApprovalRole.Arn
      Timeout: 30

  ApprovalRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: *boundary
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      Policies:
        - PolicyName: approval
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt Logs.Arn}
              - *useKey
              - Effect: Allow
                Action: dynamodb:GetItem
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["case#*", "workflow#*"]
              - Effect: Allow
                Action: [dynamodb:PutItem, dynamodb:DeleteItem]
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["workflow#*"]
              - Effect: Allow
                Action: states:SendTaskSuccess
                Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}-approval

  RelayFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    DependsOn: Teardown
    Properties:
      Description: Hands each new task in the outbox to whoever does it.
      Role: !GetAtt RelayRole.Arn
      Timeout: 60
      Environment:
        Variables:
          KLAERFALL_BUS: !Ref Bus
          KLAERFALL_WORKFLOW: !Ref Workflow
          KLAERFALL_WAKE: !GetAtt WakeFunction.Arn
          KLAERFALL_DEADLINE: !GetAtt DeadlineFunction.Arn
          KLAERFALL_EXECUTE: !GetAtt ExecuteFunction.Arn
          KLAERFALL_TIMERS: !Ref Timers
          KLAERFALL_TIMER_ROLE: !GetAtt TimerRole.Arn
          KLAERFALL_DELIVERY_FAILURES: !GetAtt DeliveryFailures.Arn
      Events:
        Outbox:
          Type: DynamoDB
          Properties:
            Stream: !If [NewTable, !GetAtt Table.StreamArn, !Ref ExistingTableStreamArn]
            StartingPosition: TRIM_HORIZON
            BatchSize: 100
            FilterCriteria:
              Filters:
                - Pattern: '{"eventName": ["INSERT"], "dynamodb": {"Keys": {"pk": {"S": [{"prefix": "outbox#"}]}}}}'
            # A record that keeps failing must not block its shard. Its task stays for the sweep.
            FunctionResponseTypes: [ReportBatchItemFailures]
            MaximumRetryAttempts: 3
            DestinationConfig:
              OnFailure: {Type: SQS, Destination: !GetAtt HandlerFailures.Arn}

  RelayRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: *boundary
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      Policies:
        - PolicyName: relay
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt Logs.Arn}
              - *useKey
              - *useBusKey
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt HandlerFailures.Arn}
              - Effect: Allow
                Action: [dynamodb:DescribeStream, dynamodb:GetRecords, dynamodb:GetShardIterator]
                Resource: !Sub ["arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${Name}/stream/*", {Name: *table}]
              - {Effect: Allow, Action: dynamodb:ListStreams, Resource: "*"}
              - Effect: Allow
                Action: dynamodb:GetItem
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["workflow#*"]
              - Effect: Allow
                Action: dynamodb:DeleteItem
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["outbox#*", "workflow#*"]
              - {Effect: Allow, Action: events:PutEvents, Resource: !GetAtt Bus.Arn}
              - {Effect: Allow, Action: [states:StartExecution, states:SendTaskSuccess], Resource: !Ref Workflow}
              - {Effect: Allow, Action: lambda:InvokeFunction, Resource: [!GetAtt WakeFunction.Arn, !GetAtt DeadlineFunction.Arn, !GetAtt ExecuteFunction.Arn]}
              - {Effect: Allow, Action: scheduler:CreateSchedule, Resource: !Sub "arn:${AWS::Partition}:scheduler:${AWS::Region}:${AWS::AccountId}:schedule/${Timers}/*"}
              - Effect: Allow
                Action: iam:PassRole
                Resource: !GetAtt TimerRole.Arn
                Condition: {StringEquals: {iam:PassedToService: scheduler.amazonaws.com}}

  SweepFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Delivers again whatever a lost stream record or timer has left in the outbox.
      Role: !GetAtt SweepRole.Arn
      Timeout: 240
      Environment:
        Variables:
          KLAERFALL_BUS: !Ref Bus
          KLAERFALL_WORKFLOW: !Ref Workflow
          KLAERFALL_WAKE: !GetAtt WakeFunction.Arn
          KLAERFALL_DEADLINE: !GetAtt DeadlineFunction.Arn
          KLAERFALL_EXECUTE: !GetAtt ExecuteFunction.Arn
      EventInvokeConfig:
        # The next sweep is the retry, and an alarm notices if none succeeds.
        MaximumRetryAttempts: 0
        MaximumEventAgeInSeconds: 300

  SweepRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: *boundary
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      Policies:
        - PolicyName: sweep
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt Logs.Arn}
              - *useKey
              - *useBusKey
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:Query]
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["case#*", "outbox#*", "standing#*", "sweep#*", "tally#*", "workflow#*"]
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["case#*", "journal#*", "outbox#*", "standing#*", "sweep#*", "tally#*", "workload#*"]
              - *sign
              - Effect: Allow
                Action: dynamodb:DeleteItem
                Resource: *tableArn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["outbox#*", "workflow#*"]
              - {Effect: Allow, Action: events:PutEvents, Resource: !GetAtt Bus.Arn}
              - {Effect: Allow, Action: states:SendTaskSuccess, Resource: !Ref Workflow}
              - {Effect: Allow, Action: lambda:InvokeFunction, Resource: [!GetAtt WakeFunction.Arn, !GetAtt DeadlineFunction.Arn, !GetAtt ExecuteFunction.Arn]}
              - {Effect: Allow, Action: states:ListExecutions, Resource: !Ref Workflow}
              - {Effect: Allow, Action: states:StopExecution, Resource: !Sub "arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${AWS::StackName}-approval:*"}

  # Stops the workflows when the stack is deleted, after all that could start another has gone.
  Teardown:
    Type: AWS::CloudFormation::CustomResource
    Properties:
      ServiceToken: !GetAtt SweepFunction.Arn
      ServiceTimeout: 300

  # The approval workflow.

  Workflow:
    Type: AWS::Serverless::StateMachine
    Properties:
      Name: !Sub ${AWS::StackName}-approval
      DefinitionUri: statemachines/approval.asl.json
      DefinitionSubstitutions:
        Invoke: !Sub arn:${AWS::Partition}:states:::lambda:invoke
        InvokeAndWaitForTaskToken: !Sub arn:${AWS::Partition}:states:::lambda:invoke.waitForTaskToken
        Approval: !GetAtt ApprovalFunction.Arn
        Execute: !GetAtt ExecuteFunction.Arn
      Role: !GetAtt WorkflowRole.Arn

  WorkflowRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: *boundary
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: states.amazonaws.com}
            Action: sts:AssumeRole
            Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}
      Policies:
        - PolicyName: workflow
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: lambda:InvokeFunction, Resource: [!GetAtt ApprovalFunction.Arn, !GetAtt ExecuteFunction.Arn]}

  # Timers: one schedule for each deadline, expiry and cron trigger, and the sweep's own.

  Timers:
    Type: AWS::Scheduler::ScheduleGroup
    Properties:
      Name: !Ref AWS::StackName

  TimerRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: *boundary
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: scheduler.amazonaws.com}
            Action: sts:AssumeRole
            Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}
      Policies:
        - PolicyName: timers
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: lambda:InvokeFunction, Resource: [!GetAtt WakeFunction.Arn, !GetAtt DeadlineFunction.Arn, !GetAtt ExecuteFunction.Arn, !GetAtt SweepFunction.Arn]}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt DeliveryFailures.Arn}
              - *useKey

  SweepSchedule:
    Type: AWS::Scheduler::Schedule
    DependsOn: Teardown
    Properties:
      Name: sweep
      GroupName: !Ref Timers
      ScheduleExpression: rate(5 minutes)
      FlexibleTimeWindow: {Mode: "OFF"}
      Target:
        Arn: !GetAtt SweepFunction.Arn
        RoleArn: !GetAtt TimerRole.Arn
        Input: "{}"
        RetryPolicy: {MaximumRetryAttempts: 0}

  # Failure queues. They may hold events that are stored nowhere else, so they outlive the stack too.

  DeliveryFailures:
    Type: AWS::SQS::Queue
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: !If [WithKey, !Ref AWS::NoValue, true]
      KmsMasterKeyId: *key

  DeliveryFailuresPolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref DeliveryFailures]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt DeliveryFailures.Arn
            Condition:
              ArnEquals:
                aws:SourceArn:
                  - !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:rule/${Bus}/events
                  - !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:rule/${AWS::StackName}-files

  HandlerFailures:
    Type: AWS::SQS::Queue
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: !If [WithKey, !Ref AWS::NoValue, true]
      KmsMasterKeyId: *key

  # What the bus could not encrypt or decrypt. This queue must work when the key does not.
  KeyFailures:
    Type: AWS::SQS::Queue
    Condition: WithKey
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  KeyFailuresPolicy:
    Type: AWS::SQS::QueuePolicy
    Condition: WithKey
    Properties:
      Queues: [!Ref KeyFailures]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt KeyFailures.Arn
            Condition: {ArnEquals: {aws:SourceArn: !GetAtt Bus.Arn}}

  # Watching it. The thresholds are ours, and each alarm has an entry in docs/runbook.md.

  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      RetentionInDays: !Ref LogRetentionDays
      KmsKeyId: *key

  # It has no key, since it must be able to say that the key has failed. An alarm holds no content.
  AlarmTopic:
    Type: AWS::SNS::Topic
    Condition: NewAlarmTopic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: WithAlarmEmail
    Properties:
      TopicArn: &alarmTopic !If [NewAlarmTopic, !Ref AlarmTopic, !Ref ExistingAlarmTopicArn]
      Protocol: email
      Endpoint: !Ref AlarmEmail

  DeliveryFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An event or a timer did not reach its function. Run klaerfall doctor, then klaerfall redrive. See docs/runbook.md#deliveryfailuresalarm
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeliveryFailures.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [*alarmTopic]

  HandlerFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A function gave up on an event or a task. klaerfall redrive --list shows the reasons. See docs/runbook.md#handlerfailuresalarm
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt HandlerFailures.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [*alarmTopic]

  KeyFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: WithKey
    Properties:
      AlarmDescription: The bus could not use the key for an event, and has set it aside. See docs/runbook.md#keyfailuresalarm
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt KeyFailures.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [*alarmTopic]

  SweepAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: For 15 minutes work has been overdue, or the sweep has not run. Run klaerfall doctor. See docs/runbook.md#sweepalarm
      Namespace: Klaerfall
      MetricName: OverdueTasks
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: breaching
      AlarmActions: [*alarmTopic]

  RelayAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: New work waits more than a minute for the relay, so deadlines are at risk. Look for throttling and errors on the dashboard. See docs/runbook.md#relayalarm
      Namespace: AWS/Lambda
      MetricName: IteratorAge
      Dimensions: [{Name: FunctionName, Value: !Ref RelayFunction}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 60000
      TreatMissingData: notBreaching
      AlarmActions: [*alarmTopic]

  WorkflowAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An approval workflow has failed. Its proposal is not lost, but the cause in the logs needs a look. See docs/runbook.md#workflowalarm
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref Workflow}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [*alarmTopic]

  ApiAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API answers with server errors, so people may be unable to approve. Run klaerfall doctor. See docs/runbook.md#apialarm
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref HttpApi}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 4
      TreatMissingData: notBreaching
      AlarmActions: [*alarmTopic]

  DoubtAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Nobody can say whether an action was sent. An operator must settle its case. See docs/runbook.md#doubtalarm
      Namespace: Klaerfall
      MetricName: ActionsInDoubt
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [*alarmTopic]

  LoopAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Lambda took a long chain of work for a loop and cut it. The sweep carries it on, a few minutes late. See docs/runbook.md#loopalarm
      Namespace: AWS/Lambda
      MetricName: RecursiveInvocationsDropped
      Dimensions: [{Name: FunctionName, Value: !Ref WakeFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [*alarmTopic]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardName: !Sub ${AWS::StackName}-${AWS::Region}
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 12, "properties": {"title": "Cases and actions", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["Klaerfall", "CasesOpened", "Stack", "${AWS::StackName}"], [".", "CasesClosed", ".", "."], [".", "ActionsExecuted", ".", "."]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Trouble", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["Klaerfall", "CasesFailed", "Stack", "${AWS::StackName}"], [".", "ActionsInDoubt", ".", "."], [".", "OverdueTasks", ".", "."]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Failure queues", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${DeliveryFailures.QueueName}"], [".", ".", ".", "${HandlerFailures.QueueName}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Function errors", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["AWS/Lambda", "Errors", "FunctionName", "${ApiFunction}"], [".", ".", ".", "${WakeFunction}"], [".", ".", ".", "${ExecuteFunction}"],
            [".", ".", ".", "${ApprovalFunction}"], [".", ".", ".", "${RelayFunction}"], [".", ".", ".", "${SweepFunction}"], [".", ".", ".", "${DeadlineFunction}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Delay in milliseconds", "region": "${AWS::Region}", "stat": "p99", "metrics": [
            ["AWS/Lambda", "IteratorAge", "FunctionName", "${RelayFunction}"], ["AWS/ApiGateway", "Latency", "ApiId", "${HttpApi}"],
            ["AWS/Lambda", "AsyncEventAge", "FunctionName", "${WakeFunction}"], [".", ".", ".", "${DeadlineFunction}"]]}},
          {"type": "log", "width": 12, "properties": {"title": "Where time goes", "region": "${AWS::Region}",
            "query": "SOURCE '${Logs}' | filter msg in ['done', 'admitted'] | fields coalesce(kind, 'event') as work | stats count(*) as n, pct(wait_s, 99) as wait_s_p99, pct(ms, 50) as ms_p50, pct(ms, 99) as ms_p99, sum(table_ms) / sum(ms) as in_table, sum(tool_ms) / sum(ms) as in_tools by work"}},
          {"type": "log", "width": 12, "properties": {"title": "Warnings", "region": "${AWS::Region}",
            "query": "SOURCE '${Logs}' | filter level in ['WARN', 'ERROR'] | fields @timestamp, function, msg, case, run, error | sort @timestamp desc | limit 50"}}
        ]}

  # The practice market. It plays the market system and the partners.

  SandboxApi:
    Type: AWS::ApiGatewayV2::Api
    Condition: WithSandbox
    Properties:
      Name: !Sub ${AWS::StackName}-sandbox
      ProtocolType: HTTP

  SandboxIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Condition: WithSandbox
    Properties:
      ApiId: !Ref SandboxApi
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt SandboxFunction.Arn
      PayloadFormatVersion: "2.0"

  SandboxRoute:
    Type: AWS::ApiGatewayV2::Route
    Condition: WithSandbox
    Properties:
      ApiId: !Ref SandboxApi
      RouteKey: $default
      Target: !Sub integrations/${SandboxIntegration}

  SandboxStage:
    Type: AWS::ApiGatewayV2::Stage
    Condition: WithSandbox
    Properties:
      ApiId: !Ref SandboxApi
      StageName: $default
      AutoDeploy: true
      DefaultRouteSettings: {ThrottlingRateLimit: 50, ThrottlingBurstLimit: 100}

  SandboxPermission:
    Type: AWS::Lambda::Permission
    Condition: WithSandbox
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref SandboxFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${SandboxApi}/*

  SandboxToken:
    Type: AWS::SecretsManager::Secret
    Condition: WithSandbox
    Properties:
      Description: The bearer token with which you watch and direct the practice market.
      KmsKeyId: *key
      GenerateSecretString: {PasswordLength: 52, ExcludePunctuation: true}

  SandboxTable:
    Type: AWS::DynamoDB::Table
    Condition: WithSandbox
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      BillingMode: PAY_PER_REQUEST
      SSESpecification: *tableKey
      StreamSpecification: {StreamViewType: KEYS_ONLY}
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]

  SandboxFunction:
    Type: AWS::Serverless::Function
    Condition: WithSandbox
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Previews and sends as a market system would, and answers as the partners.
      Role: !GetAtt SandboxRole.Arn
      Timeout: 60
      Environment:
        Variables:
          KLAERFALL_TABLE: !Ref SandboxTable
          KLAERFALL_SANDBOX_TOKEN: !Ref SandboxToken
          KLAERFALL_BUS: !Ref Bus
          KLAERFALL_DROP: !Ref DropBucket
      Events:
        Log:
          Type: DynamoDB
          Properties:
            Stream: !GetAtt SandboxTable.StreamArn
            StartingPosition: TRIM_HORIZON
            BatchSize: 100

  SandboxRole:
    Type: AWS::IAM::Role
    Condition: WithSandbox
    Properties:
      PermissionsBoundary: *boundary
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      Policies:
        - PolicyName: sandbox
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt Logs.Arn}
              - *useKey
              - *useBusKey
              - {Effect: Allow, Action: [dynamodb:Query, dynamodb:PutItem], Resource: !GetAtt SandboxTable.Arn}
              - Effect: Allow
                Action: [dynamodb:DescribeStream, dynamodb:GetRecords, dynamodb:GetShardIterator]
                Resource: !GetAtt SandboxTable.StreamArn
              - {Effect: Allow, Action: dynamodb:ListStreams, Resource: "*"}
              - Effect: Allow
                Action: events:PutEvents
                Resource: !GetAtt Bus.Arn
                Condition: {ForAllValues:StringEquals: {events:source: practice-market}}
              - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${DropBucket.Arn}/practice/*"}
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: [!Ref PreviewToken, !Ref ExecuteToken, !Ref SandboxToken]}

  # Publishes a morning of files, once all that takes them and previews their fixes is there.
  SandboxSeed:
    Type: AWS::CloudFormation::CustomResource
    Condition: WithSandbox
    DependsOn: [BusPermission, SandboxPermission, SandboxRoute, SandboxStage, SweepSchedule]
    Properties:
      ServiceToken: !GetAtt SandboxFunction.Arn
      ServiceTimeout: 180
      HeadStart: 10s

Outputs:
  ReplyRuleSet:
    Condition: WithReplies
    Description: Activate it with `aws ses set-active-receipt-rule-set`, which replaces the region's active one.
    Value: !Ref ReplyRuleSet
  ApiUrl:
    Description: The URL for klaerfall login and every other command.
    Value: *url
  DomainTarget:
    Condition: WithDomain
    Description: Point DomainName here, with a CNAME or an alias record.
    Value: !GetAtt Domain.RegionalDomainName
  DomainTargetZoneId:
    Condition: WithDomain
    Description: The target's hosted zone, for an alias record.
    Value: !GetAtt Domain.RegionalHostedZoneId
  BusName:
    Description: Publish events here, and subscribe to Klaerfall's own.
    Value: !Ref Bus
  BusArn:
    Description: The same bus, as another account names it.
    Value: !GetAtt Bus.Arn
  DropBucket:
    Description: Put EDIFACT files here.
    Value: !Ref DropBucket
  ProducerPolicyArn:
    Description: Attach it to a role that publishes on the bus or puts files into the drop bucket.
    Value: !Ref ProducerPolicy
  UserPoolId:
    Condition: WithCognito
    Description: Create people here.
    Value: !Ref UserPool
  ProducerClientId:
    Condition: WithCognito
    Description: The OAuth client with which a machine publishes over HTTP.
    Value: !Ref ProducerClient
  TokenUrl:
    Condition: WithCognito
    Description: Where that client gets its tokens.
    Value: !Sub https://${UserPoolDomain}.auth.${AWS::Region}.amazoncognito.com/oauth2/token
  PreviewTokenArn:
    Description: The secret that your connector accepts for previews.
    Value: !Ref PreviewToken
  ExecuteTokenArn:
    Description: The secret that your connector accepts for sending.
    Value: !Ref ExecuteToken
  TableName:
    Description: Holds cases, facts and the journal.
    Value: *table
  KeyTableName:
    Description: The table of data keys. Without it, the content is lost.
    Value: *keyTable
  BlobBucket:
    Description: Holds large files, and the register of erasures and checkpoints.
    Value: *blobBucket
  ObjectKeyArn:
    Description: The table is of no use without this secret.
    Value: *objectKey
  DeliveryFailuresUrl:
    Description: What a rule or a timer could not hand to a function.
    Value: !Ref DeliveryFailures
  HandlerFailuresUrl:
    Description: What a function failed on, with the reason.
    Value: !Ref HandlerFailures
  KeyFailuresUrl:
    Condition: WithKey
    Description: What the bus could not encrypt or decrypt.
    Value: !Ref KeyFailures
  AlarmTopicArn:
    Description: Every alarm is published here.
    Value: *alarmTopic
  SandboxUrl:
    Condition: WithSandbox
    Description: The practice market.
    Value: !GetAtt SandboxApi.ApiEndpoint
  SandboxTokenArn:
    Condition: WithSandbox
    Description: The secret that its routes for watching and directing take.
    Value: !Ref SandboxToken
