class Ferry:
    def fare(age):
        if age < 5:
            return 0
        return 12
