#error "nothing here is needed"
