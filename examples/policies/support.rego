package support

default decision := {"allow": false, "rule": "no-permit"}

decision := {"allow": true, "rule": "orders.read"} if {
	input.tool in {"get_order", "list_refunds"}
}

decision := {"allow": true, "rule": "refunds.under-limit"} if {
	input.tool == "issue_refund"
	is_number(input.args.cents)
	input.args.cents <= 20000
	not to_gift_card
}

decision := {"allow": false, "rule": "refunds.not-to-gift-cards"} if {
	input.tool == "issue_refund"
	to_gift_card
}

to_gift_card if input.args.method == "gift_card"
