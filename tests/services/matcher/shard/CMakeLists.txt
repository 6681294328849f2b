owlpost_test(matcher_shard owlpost::matcher_shard)
