package stacktest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	cognito "github.com/aws/aws-sdk-go-v2/service/cognitoidentityprovider"
	"github.com/aws/aws-sdk-go-v2/service/cognitoidentityprovider/types"
	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/pquerna/otp/totp"
	"golang.org/x/oauth2/clientcredentials"
)

// Credentials are those of the person that [Stack.SignIn] makes for an account.
func (s *Stack) Credentials(account string) (name, password string) {
	return account + "@klaerfall.example", s.password
}

// SignIn makes a person with these roles and returns an ID token, which lasts an hour.
// People use the hosted pages. So that no scenario needs a browser for a token,
// this opens the client to administrators' calls.
func (s *Stack) SignIn(ctx context.Context, client, account string, roles ...string) (string, error) {
	pool, id := cognito.NewFromConfig(s.aws), new(s.Outputs["UserPoolId"])
	if err := s.allowPasswords(ctx, pool, client); err != nil {
		return "", err
	}
	name, password := s.Credentials(account)
	_, created := pool.AdminCreateUser(ctx, &cognito.AdminCreateUserInput{
		UserPoolId: id, Username: &name, TemporaryPassword: &password, MessageAction: types.MessageActionTypeSuppress,
		UserAttributes: []types.AttributeType{{Name: new("email"), Value: &name}},
	})
	_, set := pool.AdminSetUserPassword(ctx, &cognito.AdminSetUserPasswordInput{UserPoolId: id, Username: &name, Password: &password, Permanent: true})
	var added error
	for _, role := range roles {
		_, err := pool.AdminAddUserToGroup(ctx, &cognito.AdminAddUserToGroupInput{UserPoolId: id, Username: &name, GroupName: &role})
		added = errors.Join(added, err)
	}
	out, err := pool.AdminInitiateAuth(ctx, &cognito.AdminInitiateAuthInput{
		UserPoolId: id, ClientId: &client, AuthFlow: types.AuthFlowTypeAdminUserPasswordAuth,
		AuthParameters: map[string]string{"USERNAME": name, "PASSWORD": password},
	})
	if err = errors.Join(created, set, added, err); err != nil {
		return "", fmt.Errorf("sign in as %s: %w", account, err)
	}
	if out.AuthenticationResult != nil {
		return *out.AuthenticationResult.IdToken, nil
	}

	session, err := enrol(ctx, pool, out.Session)
	if err != nil {
		return "", fmt.Errorf("give %s a second factor: %w", account, err)
	}
	answer, err := pool.AdminRespondToAuthChallenge(ctx, &cognito.AdminRespondToAuthChallengeInput{
		UserPoolId: id, ClientId: &client, ChallengeName: out.ChallengeName, Session: session, ChallengeResponses: map[string]string{"USERNAME": name},
	})
	if err != nil {
		return "", err
	}
	return *answer.AuthenticationResult.IdToken, nil
}

func enrol(ctx context.Context, pool *cognito.Client, session *string) (*string, error) {
	factor, err := pool.AssociateSoftwareToken(ctx, &cognito.AssociateSoftwareTokenInput{Session: session})
	if err != nil {
		return nil, err
	}
	code, err := totp.GenerateCode(*factor.SecretCode, time.Now())
	if err != nil {
		return nil, err
	}
	verified, err := pool.VerifySoftwareToken(ctx, &cognito.VerifySoftwareTokenInput{Session: factor.Session, UserCode: &code})
	if err != nil {
		return nil, err
	}
	return verified.Session, nil
}

func (s *Stack) client(ctx context.Context, id string) (*types.UserPoolClientType, error) {
	out, err := cognito.NewFromConfig(s.aws).DescribeUserPoolClient(ctx, &cognito.DescribeUserPoolClientInput{UserPoolId: new(s.Outputs["UserPoolId"]), ClientId: &id})
	if err != nil {
		return nil, err
	}
	return out.UserPoolClient, nil
}

func (s *Stack) allowPasswords(ctx context.Context, pool *cognito.Client, id string) error {
	const flow = types.ExplicitAuthFlowsTypeAllowAdminUserPasswordAuth
	c, err := s.client(ctx, id)
	if err != nil || slices.Contains(c.ExplicitAuthFlows, flow) {
		return err
	}
	// What an update leaves out returns to its default.
	_, err = pool.UpdateUserPoolClient(ctx, &cognito.UpdateUserPoolClientInput{
		UserPoolId: c.UserPoolId, ClientId: &id, ExplicitAuthFlows: append(c.ExplicitAuthFlows, flow),
		IdTokenValidity: new(int32(60)), TokenValidityUnits: &types.TokenValidityUnitsType{IdToken: types.TimeUnitsTypeMinutes},
		SupportedIdentityProviders: c.SupportedIdentityProviders, CallbackURLs: c.CallbackURLs, LogoutURLs: c.LogoutURLs,
		AllowedOAuthFlowsUserPoolClient: true, AllowedOAuthFlows: c.AllowedOAuthFlows, AllowedOAuthScopes: c.AllowedOAuthScopes,
	})
	return err
}

// ProducerToken returns one from the stack's machine credentials.
func (s *Stack) ProducerToken(ctx context.Context) (string, error) {
	c, err := s.client(ctx, s.Outputs["ProducerClientId"])
	if err != nil {
		return "", err
	}
	credentials := clientcredentials.Config{ClientID: *c.ClientId, ClientSecret: *c.ClientSecret, TokenURL: s.Outputs["TokenUrl"], Scopes: c.AllowedOAuthScopes}
	if discovery := s.parameters["OidcDiscoveryUrl"]; discovery != "" {
		issuer, err := oidc.NewProvider(oidc.InsecureIssuerURLContext(ctx, discovery), discovery)
		if err != nil {
			return "", err
		}
		credentials.TokenURL = issuer.Endpoint().TokenURL
	}
	token, err := credentials.Token(ctx)
	if err != nil {
		return "", err
	}
	return token.AccessToken, nil
}
