"""The mathematics of the course, one idea a file.

In the order of the lessons: ``ols``, ``correlation``, ``kernel``, ``lwlr``, ``kernel_width``, ``cross_validation``,
``scaling``, ``ridge``, ``lasso``, ``lars``, ``subsets`` and ``pcr``. They share ``checking``, ``decomposition``,
``results``, ``summaries`` and ``chunks``. What only makes them careful or fast is in two folders, which a first
reading can skip: ``local`` for LWLR, and ``machinery`` for the rest.
"""
