"""The settlement paper's pipeline, and its single-learner baselines."""
