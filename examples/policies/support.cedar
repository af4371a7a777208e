@id("orders.read")
permit (principal, action in [Action::"get_order", Action::"list_refunds"], resource);

@id("refunds.under-limit")
permit (principal, action == Action::"issue_refund", resource)
when { context.args.cents <= 20000 };

@id("refunds.not-to-gift-cards")
forbid (principal, action == Action::"issue_refund", resource)
when { context.args has method && context.args.method == "gift_card" };
