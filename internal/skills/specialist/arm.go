package specialist

// An Arm is a market role. In a company that has several, § 9 EnWG is said to keep them apart.
type Arm string

// The arms. Common is what every role needs.
const (
	Common Arm = "common"
	BKV    Arm = "bkv"
	LF     Arm = "lf"
	NB     Arm = "nb"
	MSB    Arm = "msb"
)

// A Desk is the role of those who get a specialist's cases.
type Desk string

// The desks.
const (
	Marktkommunikation Desk = "marktkommunikation"
	Regulatory         Desk = "regulatory"

	BillingOperations Desk = "billing-operations"
	BillingCompliance Desk = "billing-compliance"
	CreditControl     Desk = "credit-control"
	CustomerService   Desk = "customer-service"

	Netzbilanz     Desk = "netzbilanz"
	GridOperations Desk = "grid-operations"
	EEGOperations  Desk = "eeg-operations"
	GasOperations  Desk = "gas-operations"

	Metering Desk = "metering"
)

// Arm returns the one that a desk belongs to. A role that is not among the desks belongs to none.
func (d Desk) Arm() Arm {
	switch d {
	case BillingOperations, BillingCompliance, CreditControl, CustomerService:
		return LF
	case Netzbilanz, GridOperations, EEGOperations, GasOperations:
		return NB
	case Metering:
		return MSB
	}
	return Common
}
