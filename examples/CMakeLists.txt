nablacl_add_layers(.)
