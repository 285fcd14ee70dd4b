"""The built-in methods. Each module is an ordinary plugin, and imports only the public API."""

# Listed, not discovered: this is also the order in the window, and a frozen build has no folder.
MODULES = (
    "smote",
    "borderline_smote",
    "rose",
    "random_over",
    "random_under",
    "adasyn",
    "svm_smote",
    "kmeans_smote",
    "safe_level_smote",
    "prowsyn",
    "polynom_fit_smote",
    "near_miss",
    "cluster_centroids",
    "instance_hardness",
    "tomek",
    "enn",
    "ncr",
    "cnn",
    "ipf",
)
