package auth

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
)

// names are the claims that say what to call someone.
type names struct {
	Username string `json:"preferred_username"`
	Email    string `json:"email"`
	Name     string `json:"name"`
}

func (n names) best() string { return cmp.Or(n.Username, n.Email, n.Name) }

// identify reads a token whose signature, issuer and lifetime are in order.
func identify(token *oidc.IDToken, config Config) (Identity, error) {
	var claims struct {
		TokenUse string `json:"token_use"`
		ClientID string `json:"client_id"`
		// Other issuers give these two names to lists.
		Type  any `json:"type"`
		Scope any `json:"scope"`
		names
	}
	if err := token.Claims(&claims); err != nil {
		return Identity{}, err
	}
	// Elsewhere client_id names who asked for the token, not whom it is meant for.
	issuedTo := func(client string) bool {
		return claims.TokenUse == "access" && len(token.Audience) == 0 && client != "" && claims.ClientID == client
	}
	if slices.ContainsFunc(strings.Split(strings.ReplaceAll(config.ProducerClient, " ", ""), ","), issuedTo) {
		return Identity{Subject: claims.ClientID, Name: claims.ClientID, Roles: []string{"producer"}}, nil
	}
	// Glewlwyd renews no ID token. Where Cognito's access token has no audience, its own repeats the scope.
	glewlwyd := claims.Type == "access_token" && claims.ClientID == config.Audience && len(token.Audience) == 1 && claims.Scope == token.Audience[0]
	if !issuedTo(config.Audience) && !glewlwyd && !slices.Contains(token.Audience, config.Audience) {
		return Identity{}, fmt.Errorf("it is not meant for the audience %q", config.Audience)
	}
	if token.Subject == "" {
		return Identity{}, errors.New("it names no subject")
	}
	roles, err := readRoles(token, config.RolesClaim)
	if err != nil {
		return Identity{}, err
	}
	if glewlwyd && len(roles) == 1 { // it joins a list
		roles = strings.Split(roles[0], ",")
	}
	return Identity{
		Subject: token.Subject,
		Name:    cmp.Or(claims.best(), token.Subject),
		Roles:   roles,
	}, nil
}

// readRoles takes a string as one role, whatever spaces or commas it holds.
func readRoles(token *oidc.IDToken, claim string) ([]string, error) {
	var claims map[string]json.RawMessage
	if err := token.Claims(&claims); err != nil {
		return nil, err
	}
	raw, present := claims[claim]
	if !present {
		return nil, nil
	}
	var roles []string
	if json.Unmarshal(raw, &roles) == nil {
		return roles, nil
	}
	var role string
	if json.Unmarshal(raw, &role) == nil {
		return []string{role}, nil
	}
	return nil, fmt.Errorf("its claim %q is neither a string nor an array of strings", claim)
}
